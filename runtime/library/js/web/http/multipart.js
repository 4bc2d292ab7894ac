// Forms as bodies.

const { decodeUtf8, encodeUtf8, findAll } = require('native:encoding');
const { File, bytesOf } = require('web/blob');
const { FormData } = require('web/form-data');
const { essenceOf, parametersOf } = require('web/http/media-type');
const { concatenate } = require('web/idl');
const { parseForm } = require('web/url/form');

const MAX_PART_HEAD = 16384;
const [CR, LF, DASH] = [13, 10, 45];

const withCrlf = (text) => text.replace(/\r\n?|\n/g, '\r\n');
const quote = (text) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;
const unquote = (text) => text.replace(/\\(["\\])/g, '$1').replace(/%(?:22|0d|0a)/gi, decodeURIComponent);

function encodeForm(form) {
  // It cannot be guessed, so no value can contain it.
  const boundary = `----formdata-${crypto.getRandomValues(new Uint8Array(16)).toHex()}`;
  const chunks = [];
  for (const [name, value] of form) {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quote(withCrlf(name))}`;
    if (typeof value === 'string') {
      chunks.push(encodeUtf8(`${head}\r\n\r\n${withCrlf(value)}\r\n`));
    } else {
      const type = value.type || 'application/octet-stream';
      chunks.push(encodeUtf8(`${head}; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`));
      chunks.push(bytesOf(value), encodeUtf8('\r\n'));
    }
  }
  chunks.push(encodeUtf8(`--${boundary}--\r\n`));
  return { bytes: concatenate(chunks), type: `multipart/form-data; boundary=${boundary}` };
}

const malformed = () => new TypeError('Failed to parse body as FormData.');

function addPart(form, part) {
  const [headEnd] = findAll(part.subarray(0, MAX_PART_HEAD), '\r\n\r\n');
  if (headEnd === undefined || part[0] !== CR || part[1] !== LF) throw malformed();
  const head = decodeUtf8(part.subarray(0, headEnd));
  const disposition = /\r\ncontent-disposition:[\t ]*form-data([^\r]*)/i.exec(head)?.[1] ?? '';
  const parameters = parametersOf(disposition, unquote);
  const [name, filename] = [parameters.get('name'), parameters.get('filename')];
  if (name === undefined) throw malformed();
  const content = part.subarray(headEnd + 4);
  const type = /\r\ncontent-type:([^\r]*)/i.exec(head)?.[1].trim() ?? 'text/plain';
  form.append(
    name,
    filename === undefined ? decodeUtf8(content, true) : new File([content], filename, { type }),
  );
}

function addParts(form, body, boundary) {
  if (!boundary) throw malformed();
  const bytes = concatenate([[CR, LF], body]);
  const delimiter = `\r\n--${boundary}`;
  const places = findAll(bytes, delimiter);
  for (const [index, place] of places.entries()) {
    const part = bytes.subarray(place + delimiter.length, places[index + 1]);
    if (part[0] === DASH && part[1] === DASH) return;
    addPart(form, part);
  }
  throw malformed();
}

function decodeForm(bytes, type) {
  const form = new FormData();
  if (essenceOf(type) === 'multipart/form-data') {
    addParts(form, bytes, parametersOf(type).get('boundary'));
  } else if (essenceOf(type) === 'application/x-www-form-urlencoded') {
    const pairs = parseForm(decodeUtf8(bytes, true));
    for (let index = 0; index < pairs.length; index += 2) form.append(pairs[index], pairs[index + 1]);
  } else {
    throw new TypeError(
      'Content-Type was not one of "multipart/form-data" or "application/x-www-form-urlencoded".',
    );
  }
  return form;
}

module.exports = { decodeForm, encodeForm };
