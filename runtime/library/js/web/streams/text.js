// TextEncoderStream and TextDecoderStream.

const { TextDecoder, TextEncoder } = require('web/encoding');
const { expose } = require('web/idl');
const { TransformStream } = require('web/streams/transform');

/** A stream that passes on what `convert` and `finish` give, unless that is empty. */
function converter(convert, finish) {
  const pass = (output, controller) => output.length > 0 && controller.enqueue(output);
  return new TransformStream({
    transform: (chunk, controller) => pass(convert(chunk), controller),
    flush: (controller) => pass(finish(), controller),
  });
}

class TextEncoderStream {
  #encoder = new TextEncoder();
  /** A leading surrogate, whose partner may start the next chunk. */
  #held = '';
  #stream = converter(
    (chunk) => this.#encode(`${this.#held}${chunk}`),
    () => this.#encoder.encode(this.#held),
  );

  #encode(text) {
    const end = text.length - ((text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800);
    this.#held = text.slice(end);
    return this.#encoder.encode(text.slice(0, end));
  }

  get encoding() {
    return this.#encoder.encoding;
  }
  get readable() {
    return this.#stream.readable;
  }
  get writable() {
    return this.#stream.writable;
  }
}
expose(TextEncoderStream, ['encoding', 'readable', 'writable']);

class TextDecoderStream {
  #decoder;
  #stream;

  constructor(label = 'utf-8', options = undefined) {
    const decoder = new TextDecoder(label, options);
    this.#decoder = decoder;
    this.#stream = converter(
      (chunk) => decoder.decode(chunk ?? null, { stream: true }),
      () => decoder.decode(),
    );
  }

  get encoding() {
    return this.#decoder.encoding;
  }
  get fatal() {
    return this.#decoder.fatal;
  }
  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }
  get readable() {
    return this.#stream.readable;
  }
  get writable() {
    return this.#stream.writable;
  }
}
expose(TextDecoderStream, ['encoding', 'fatal', 'ignoreBOM', 'readable', 'writable']);

module.exports = { TextDecoderStream, TextEncoderStream };
