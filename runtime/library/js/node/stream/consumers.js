function bytesOf(chunk) {
  if (ArrayBuffer.isView(chunk)) return new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
  return Buffer.from(chunk instanceof ArrayBuffer ? chunk : `${chunk}`);
}

async function buffer(stream) {
  return Buffer.concat(await Array.fromAsync(stream, bytesOf));
}

async function text(stream) {
  const decoder = new TextDecoder();
  let whole = '';
  for await (const chunk of stream) {
    whole += typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true });
  }
  return whole + decoder.decode();
}

module.exports = {
  arrayBuffer: async (stream) => (await buffer(stream)).buffer,
  blob: async (stream) => new Blob(await Array.fromAsync(stream)),
  buffer,
  bytes: async (stream) => new Uint8Array((await buffer(stream)).buffer),
  json: async (stream) => JSON.parse(await text(stream)),
  text,
};
