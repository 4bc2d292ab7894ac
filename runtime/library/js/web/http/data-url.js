const { decodeUtf8, percentDecode } = require('native:encoding');
const { normalizeType } = require('web/http/media-type');

/** The media type and the bytes of a data: URL's record. */
function readDataUrl({ target }) {
  const comma = target.indexOf(',');
  if (comma < 0) throw new Error('the data: URL has no comma');
  const label = target.slice(0, comma).trim();
  const type = label.replace(/; *base64$/i, '');
  const bytes = percentDecode(target.slice(comma + 1));
  return {
    type: normalizeType(type[0] === ';' ? `text/plain${type}` : type) || 'text/plain;charset=US-ASCII',
    bytes: type === label ? bytes : Uint8Array.fromBase64(decodeUtf8(bytes, true)),
  };
}

module.exports = { readDataUrl };
