import { Readable } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import zlib from 'node:zlib';

const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

const sample = Array.from({ length: 300 }, (_, n) => n * n).join();
for (const [pack, unpack] of [
  ['gzip', 'gunzip'],
  ['deflate', 'inflate'],
  ['deflateRaw', 'inflateRaw'],
  ['gzip', 'unzip'],
  ['deflate', 'unzip'],
]) {
  const packed = zlib[`${pack}Sync`](sample, { chunkSize: 64, level: 9 });
  console.log(
    packed.length < sample.length,
    `${await promisify(zlib[unpack])(packed, { chunkSize: 64 })}` === sample,
  );
}
const foreign = Buffer.from('H4sIAAAAAAAAA8tIzcnJBwCGphA2BQAAAA==', 'base64');
console.log(
  `${zlib.gunzipSync(Buffer.concat([foreign, foreign, Buffer.alloc(3)]))}`,
  zlib.gunzipSync(zlib.gzipSync('')),
);
console.log(zlib.crc32('hello'), zlib.crc32('lo', zlib.crc32('hel')));
const dictionary = Buffer.from('hello world');
console.log(`${zlib.inflateSync(zlib.deflateSync('hello', { dictionary }), { dictionary })}`);
attempt(() => zlib.inflateSync(zlib.deflateSync('hello', { dictionary })));
attempt(() => zlib.gunzipSync(foreign.subarray(0, 15)));
attempt(() => zlib.gunzipSync(foreign.subarray(0, 15), { finishFlush: zlib.constants.Z_SYNC_FLUSH }));
attempt(() => zlib.gunzipSync('not gzip'));
attempt(() => zlib.gunzipSync(foreign, { maxOutputLength: 4 }));
attempt(() => zlib.gzipSync('', { level: 10 }));
attempt(() => zlib.gzipSync(1));

const bytewise = Readable.from(Array.from(foreign, (byte) => Buffer.of(byte)));
console.log(
  await text(bytewise.pipe(zlib.createUnzip()).pipe(zlib.createDeflate()).pipe(zlib.createInflate())),
);
const deflate = zlib.createDeflateRaw();
deflate.write('flushed');
await new Promise((resolve) => deflate.flush(resolve));
console.log(zlib.inflateRawSync(deflate.read(), { finishFlush: zlib.constants.Z_SYNC_FLUSH }).toString());
const bomb = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(1 << 20)));
await new Promise((resolve) => bomb.once('readable', resolve));
console.log(bomb.readableLength < 1 << 18, (await buffer(bomb)).length);
await text(zlib.createInflate().end('bad data')).catch((error) => console.log(error.code, error.errno));

for (const format of ['gzip', 'deflate', 'deflate-raw']) {
  const packed = new Blob([sample]).stream().pipeThrough(new CompressionStream(format));
  console.log((await text(packed.pipeThrough(new DecompressionStream(format)))) === sample);
}
await text(new Blob(['bad data']).stream().pipeThrough(new DecompressionStream('gzip'))).catch((error) =>
  console.log(error.name),
);

// As the package minizlib drives a stream.
const [driven, member] = [new zlib.Gunzip(), zlib.gzipSync('in two parts')];
const handle = Object.assign(driven._handle, { close() {} });
const feed = (chunk, flush) => Object.assign(driven, { _handle: handle })._processChunk(chunk, flush).toString();
const { Z_NO_FLUSH, Z_FINISH } = zlib.constants;
console.log(feed(member.subarray(0, 15), Z_NO_FLUSH) + feed(member.subarray(15), Z_FINISH));
