import { Buffer, isAscii, isUtf8, transcode } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';

const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

for (const encoding of ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex']) {
  const text = Buffer.from('aé€😀\ud800?>').toString(encoding);
  console.log(encoding, JSON.stringify(text), Buffer.from(text, encoding), Buffer.byteLength(text, encoding));
  const decoder = new StringDecoder(encoding);
  const pieces = Array.from(Buffer.from('é😀a'), (byte) => decoder.write(Buffer.of(byte)));
  console.log(JSON.stringify([pieces.join(''), decoder.end()]));
}
console.log(
  Buffer.from('YW Jj\n-_8=', 'base64'),
  Buffer.from('12zz34', 'hex'),
  Buffer.of(0xe2, 0x82, 65).toString(),
);
const bytes = Buffer.from('one two one two');
console.log(bytes.indexOf('two'), bytes.lastIndexOf('one'), bytes.indexOf(32, -5), bytes.indexOf('', 99));
console.log(
  bytes.lastIndexOf('one', -99),
  bytes.includes('6e65', 'hex'),
  bytes.subarray(-3),
  bytes.slice(5, 2),
);
console.log(Buffer.of(0, 97, 0, 0, 97, 0).indexOf('a', 0, 'utf16le'));
const long = Buffer.alloc(1000, 'ab');
for (const at of [0, 126, 127, 128, 383, 870, 997]) {
  const marked = Buffer.from(long).fill('xyz', at, at + 3);
  console.log(
    marked.indexOf('xyz'),
    marked.lastIndexOf('xyz'),
    Buffer.compare(marked, long),
    long.compare(marked),
  );
}
console.log(long, Buffer.concat([bytes, Uint8Array.of(1)], 18), JSON.stringify(Buffer.of(1, 2)));
bytes.copy(bytes, 2, 0, 6);
bytes.copy(bytes, 8, 10);
console.log(
  `${bytes}`,
  bytes.map((byte) => byte + 1),
  bytes.compare(bytes, 0, 2, 2, 4),
  bytes instanceof Uint8Array,
);
const room = Buffer.alloc(8);
console.log(room.write('€€€'), room.write('abc', 5, 'utf16le'), room.write('😀', 5), room, room.swap32());
for (const [type, value] of Object.entries({
  Int16: -2,
  UInt32: 2 ** 32 - 2,
  Float: 1.5,
  Double: -0.1,
  BigInt64: -3n,
})) {
  for (const end of ['LE', 'BE'])
    console.log(room[`write${type}${end}`](value), room, room[`read${type}${end}`]());
}
console.log(room.writeIntBE(-70000, 1, 5), room.readIntBE(1, 5), room.readUIntLE(0, 6), room.readInt8(1));
const shared = new ArrayBuffer(4);
Buffer.from(shared, 1, 2).fill(7);
console.log(
  shared,
  Buffer.from({ length: 2, 0: 257 }),
  Buffer.from(new String('a')),
  Buffer.from(new Uint16Array([258])),
);
console.log(isUtf8(Buffer.of(0xff)), isAscii(bytes), transcode(Buffer.from('é€'), 'utf8', 'latin1'));
console.log(btoa('é'), atob(' 6Q '));
attempt(() => atob('a'));
attempt(() => btoa('€'));
attempt(() => Buffer.from(5));
attempt(() => Buffer.from('a', 'nope'));
attempt(() => Buffer.from(shared, 5));
attempt(() => Buffer.concat([1]));
attempt(() => Buffer.alloc('1'));
attempt(() => room.fill('zz', 'hex'));
attempt(() => room.readUInt32BE(5));
attempt(() => room.readUInt8(0.5));
attempt(() => room.writeUInt8(256));
attempt(() => room.writeBigUInt64BE(-1n));
attempt(() => room.writeIntLE(2 ** 47, 0, 6));
attempt(() => Buffer.alloc(1).readUInt16LE());
attempt(() => Buffer.alloc(3).swap16());
