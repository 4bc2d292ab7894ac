// TextEncoder and TextDecoder.

const native = require('native:encoding');
const { coded, dictionary, expose, invalidType, printAs } = require('web/idl');

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(input = '') {
    return native.encodeUtf8(`${input}`);
  }

  encodeInto(source, destination) {
    if (typeof source !== 'string') throw invalidType('src', 'of type string');
    if (destination?.[Symbol.toStringTag] !== 'Uint8Array')
      throw invalidType('dest', 'an instance of Uint8Array');
    return native.encodeInto(source, destination);
  }
}
expose(TextEncoder);
printAs(TextEncoder, ({ encoding }, show) => show({ encoding }));

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  /** Present in the middle of a stream. */
  #decoder;

  constructor(label = 'utf-8', options = undefined) {
    const { fatal, ignoreBOM } = dictionary(options, 'options');
    this.#encoding = native.encodingName(`${label}`);
    if (!this.#encoding) {
      throw coded('ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`, RangeError);
    }
    this.#fatal = !!fatal;
    this.#ignoreBOM = !!ignoreBOM;
  }

  get encoding() {
    return this.#encoding;
  }
  get fatal() {
    return this.#fatal;
  }
  get ignoreBOM() {
    return this.#ignoreBOM;
  }

  decode(input = new Uint8Array(), options = undefined) {
    const { stream } = dictionary(options, 'options');
    if (!stream && !this.#decoder && !this.#fatal && this.#encoding === 'utf-8') {
      return native.decodeUtf8(input, this.#ignoreBOM);
    }
    const decoder = this.#decoder ?? native.newDecoder(this.#encoding, this.#ignoreBOM);
    this.#decoder = undefined;
    const text = native.decode(decoder, input, this.#fatal, !stream);
    if (text === undefined) {
      const message = `The encoded data was not valid for encoding ${this.#encoding}`;
      throw coded('ERR_ENCODING_INVALID_ENCODED_DATA', message);
    }
    if (stream) this.#decoder = decoder;
    return text;
  }
}
expose(TextDecoder, ['encoding', 'fatal', 'ignoreBOM']);

module.exports = { TextDecoder, TextEncoder };
