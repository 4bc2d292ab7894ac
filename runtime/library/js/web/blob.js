// Blob and File.

const { decodeUtf8, encodeUtf8 } = require('native:encoding');
const {
  INTERNAL,
  choice,
  concatenate,
  dictionary,
  expose,
  invalidType,
  isObject,
  required,
  viewOf,
  wellFormed,
} = require('web/idl');

const CHUNK = 65536;

/** The bytes of a Blob, which nothing may change, or `undefined` for anything else. */
let bytesOf;

const mediaType = (type) => (/^[ -~]*$/.test(type) ? type.toLowerCase() : '');

/** The state of a stream of copies of the bytes that `get` gives at the first read. */
function sourceOfBytes(get) {
  let bytes;
  let offset = 0;
  const next = () => (offset < (bytes ??= get()).length ? bytes.slice(offset, (offset += CHUNK)) : undefined);
  return require('web/streams/bytes').chunkSource(next);
}

class Blob {
  #bytes;
  #type;

  constructor(parts = [], options = undefined) {
    if (parts === INTERNAL) {
      this.#bytes = options.bytes;
      this.#type = mediaType(options.type);
      return;
    }
    if (!isObject(parts) || !parts[Symbol.iterator]) throw invalidType('sources', 'a sequence');
    const { endings = 'transparent', type = '' } = dictionary(options, 'options');
    const isNative = choice(endings, 'options.endings', ['transparent', 'native']) === 'native';
    const encode = (text) => encodeUtf8(isNative ? text.replace(/\r\n?/g, '\n') : text);
    const chunks = Array.from(parts, (part) => bytesOf(part) ?? viewOf(part)?.slice() ?? encode(`${part}`));
    this.#bytes = chunks.length === 1 ? chunks[0] : concatenate(chunks);
    this.#type = mediaType(`${type}`);
  }

  static {
    bytesOf = (blob) => (isObject(blob) && #bytes in blob ? blob.#bytes : undefined);
  }

  get size() {
    return this.#bytes.length;
  }
  get type() {
    return this.#type;
  }

  slice(start = undefined, end = undefined, type = '') {
    return blobOf(this.#bytes.subarray(start, end), `${type}`);
  }

  async arrayBuffer() {
    return this.#bytes.slice().buffer;
  }
  async bytes() {
    return this.#bytes.slice();
  }
  async text() {
    return decodeUtf8(this.#bytes);
  }

  stream() {
    return require('web/streams/readable').streamOf(sourceOfBytes(() => this.#bytes));
  }
}
expose(Blob, ['size', 'type']);

/** A Blob that takes `bytes` over. */
const blobOf = (bytes, type) => new Blob(INTERNAL, { bytes, type });

class File extends Blob {
  #name;
  #lastModified;

  constructor(parts, name, options = undefined) {
    required(arguments.length, 'fileBits', 'fileName');
    super(parts, options);
    const { lastModified = Date.now() } = options ?? {};
    this.#name = wellFormed(name);
    this.#lastModified = Math.trunc(lastModified) || 0;
  }

  get name() {
    return this.#name;
  }
  get lastModified() {
    return this.#lastModified;
  }
}
expose(File, ['size', 'type', 'name', 'lastModified']);

module.exports = { Blob, File, blobOf, bytesOf, sourceOfBytes };
