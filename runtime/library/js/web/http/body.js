// The body of a request or a response. It becomes a stream only when a script asks for one.

const { decodeUtf8, encodeUtf8 } = require('native:encoding');
const { concatenate, viewOf } = require('web/idl');
const { indexOf } = require('web/pairs');

const TEXT = 'text/plain;charset=UTF-8';

let readable;
const streams = () => (readable ??= require('web/streams/readable'));

const toBytes = (content) => (typeof content === 'string' ? encodeUtf8(content) : content);

/**
 * The source remembers its content, so that `new Response(other.body, other)` need not go through the stream.
 */
function streamOfContent(content) {
  const source = require('web/blob').sourceOfBytes(() => toBytes(content));
  source.content = content;
  return streams().streamOf(source);
}

class Body {
  #stream;
  #isTaken = false;

  /** `content` is a string or bytes that nothing changes. Without it, `open` makes the stream. */
  constructor(content, type = undefined, open = undefined) {
    this.content = content;
    this.type = type;
    this.open = open;
  }

  static ofStream(stream) {
    const body = new Body(streams().sourceOf(stream).content);
    body.#stream = stream;
    return body;
  }

  get stream() {
    if (!this.#stream) {
      this.#stream = this.content === undefined ? this.open() : streamOfContent(this.content);
      if (this.#isTaken) this.#stream.getReader().cancel();
    }
    return this.#stream;
  }

  get isUsed() {
    return this.#stream ? streams().sourceOf(this.#stream).isDisturbed : this.#isTaken;
  }

  checkUsable() {
    if (this.isUsed || this.#stream?.locked)
      throw new TypeError('Body is unusable: Body has already been read');
  }

  /** Uses the body up. It gives the whole content if that is at hand, and else a reader. */
  take() {
    this.checkUsable();
    if (this.content === undefined) {
      const reader = this.stream.getReader();
      streams().sourceOf(this.#stream).isDisturbed = true;
      return reader;
    }
    this.#isTaken = true;
    this.#stream?.getReader().cancel();
    return this.content;
  }

  /** Uses the body up, and gives another with what it had. */
  move() {
    const taken = this.take();
    if (this.content !== undefined) return new Body(taken);
    const pull = async (controller) => {
      const { value, done } = await taken.read();
      if (done) controller.close();
      else controller.enqueue(value);
    };
    const cancel = (reason) => taken.cancel(reason);
    return Body.ofStream(new (streams().ReadableStream)({ pull, cancel }, { highWaterMark: 0 }));
  }

  clone() {
    this.checkUsable();
    if (this.content !== undefined) return new Body(this.content);
    const [own, other] = this.stream.tee();
    this.#stream = own;
    return Body.ofStream(other);
  }
}

function extractStream(stream) {
  const body = Body.ofStream(stream);
  if (body.isUsed || stream.locked)
    throw new TypeError('Response body object should not be disturbed or locked');
  return body;
}

/** Makes a body of what a script gave. The tags keep classes that are not in use from being loaded. */
function extractBody(init) {
  if (typeof init === 'string') return new Body(init, TEXT);
  const view = viewOf(init);
  if (view) return new Body(view.slice());
  switch (init[Symbol.toStringTag]) {
    case 'ReadableStream':
      if (streams().sourceOf(init)) return extractStream(init);
      break;
    case 'URLSearchParams':
      return new Body(`${init}`, 'application/x-www-form-urlencoded;charset=UTF-8');
    case 'FormData': {
      const { bytes, type } = require('web/http/multipart').encodeForm(init);
      return new Body(bytes, type);
    }
    case 'Blob':
    case 'File': {
      const bytes = require('web/blob').bytesOf(init);
      if (bytes) return new Body(bytes, init.type || undefined);
      break;
    }
    default:
  }
  if (!init[Symbol.asyncIterator]) return new Body(`${init}`, TEXT);
  const encoded = async function* () {
    for await (const chunk of init) yield toBytes(chunk);
  };
  return extractStream(streams().ReadableStream.from(encoded()));
}

function checkedChunk(chunk) {
  if (chunk?.[Symbol.toStringTag] !== 'Uint8Array') throw new TypeError('Received non-Uint8Array chunk');
  return chunk;
}

async function readAll(reader) {
  const chunks = [];
  for (let result; !(result = await reader.read()).done;) chunks.push(checkedChunk(result.value));
  return concatenate(chunks);
}

/** A promise of what `convert` makes of the string or the bytes, and of whether those are shared. */
function consume(body, convert) {
  try {
    const taken = body ? body.take() : '';
    if (body && body.content === undefined) return readAll(taken).then(convert);
    return Promise.resolve(convert(taken, true));
  } catch (error) {
    return Promise.reject(error);
  }
}

function toText(content) {
  if (typeof content !== 'string') return decodeUtf8(content);
  return (content.charCodeAt(0) === 0xfeff ? content.slice(1) : content).toWellFormed();
}

const toJson = (content) => JSON.parse(toText(content));

function toOwnBytes(content, isShared) {
  return isShared && typeof content !== 'string' ? content.slice() : toBytes(content);
}

/** Adds the members that Request and Response share. */
function mixInBody(Class, bodyOf) {
  const typeOf = (message) => message.headers.get('content-type') ?? '';
  const members = {
    get body() {
      return bodyOf(this)?.stream ?? null;
    },
    get bodyUsed() {
      return bodyOf(this)?.isUsed ?? false;
    },
    text() {
      return consume(bodyOf(this), toText);
    },
    json() {
      return consume(bodyOf(this), toJson);
    },
    bytes() {
      return consume(bodyOf(this), toOwnBytes);
    },
    arrayBuffer() {
      return consume(bodyOf(this), (...content) => toOwnBytes(...content).buffer);
    },
    blob() {
      const type = require('web/http/media-type').normalizeType(typeOf(this));
      return consume(bodyOf(this), (content) => require('web/blob').blobOf(toBytes(content), type));
    },
    formData() {
      const { decodeForm } = require('web/http/multipart');
      return consume(bodyOf(this), (content) => decodeForm(toBytes(content), typeOf(this)));
    },
  };
  Object.defineProperties(Class.prototype, Object.getOwnPropertyDescriptors(members));
}

/** Adds the body's own media type to a list of headers that has none. */
function addType(pairs, body) {
  if (body?.type !== undefined && indexOf(pairs, 'content-type') < 0) pairs.push('content-type', body.type);
}

module.exports = { Body, addType, checkedChunk, extractBody, mixInBody };
