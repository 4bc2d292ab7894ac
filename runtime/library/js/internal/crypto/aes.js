// One message through AES, in pieces: blocks, padding and the tag.

const { Buffer } = require('node:buffer');
const native = require('native:crypto');
const { NO_BYTES, fail } = require('internal/crypto/common');

const BLOCK = 16;

/** Looks at every byte of the block, whatever it finds. */
function withoutPadding(block) {
  const count = block[BLOCK - 1];
  let wrong = ((count - 1) | (BLOCK - count)) >> 8;
  for (let index = 0; index < BLOCK; index++)
    wrong |= ((index - count) >> 8) & (block[BLOCK - 1 - index] ^ count);
  if (wrong !== 0) fail(Error, 'ERR_OSSL_BAD_DECRYPT', 'bad decrypt');
  return block.subarray(0, BLOCK - count);
}

module.exports = class Aes {
  #handle;
  #encrypts;
  #isByBlocks;
  #held = NO_BYTES;
  pads = true;

  constructor(mode, encrypts, key, iv) {
    this.#handle = native.cipher(mode, encrypts, key, iv);
    this.#encrypts = encrypts;
    this.#isByBlocks = mode === 'cbc' || mode === 'ecb';
  }

  authenticate(bytes) {
    native.authenticate(this.#handle, bytes);
  }

  update(bytes) {
    if (!this.#isByBlocks) return native.transform(this.#handle, bytes);
    const all = this.#held.length > 0 ? Buffer.concat([this.#held, bytes]) : bytes;
    // The last block may be the padding.
    const kept = all.length % BLOCK || (this.pads && !this.#encrypts ? Math.min(BLOCK, all.length) : 0);
    this.#held = Buffer.from(all.subarray(all.length - kept));
    return native.transform(this.#handle, all.subarray(0, all.length - kept));
  }

  finish() {
    const held = this.#held;
    const pads = this.#isByBlocks && this.pads;
    if (pads && this.#encrypts) {
      return native.transform(
        this.#handle,
        Buffer.concat([held], BLOCK).fill(BLOCK - held.length, held.length),
      );
    }
    if (pads ? held.length !== BLOCK : held.length % BLOCK !== 0) {
      fail(Error, 'ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH', 'wrong final block length');
    }
    const last = native.transform(this.#handle, held);
    return pads ? withoutPadding(last) : last;
  }

  tag(length) {
    return Buffer.from(native.tag(this.#handle).subarray(0, length));
  }

  hasTag(tag) {
    return native.equal(this.tag(tag.length), tag);
  }
};
