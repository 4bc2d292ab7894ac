const attempt = (body) => {
  try {
    console.log(body());
  } catch (error) {
    console.log(error.name, error.code);
  }
};
const bytes = (...values) => Uint8Array.from(values);

const encoder = new TextEncoder();
console.log(['', 'a', 'é', 'aaaa€😀', '\ud800x', undefined].map((text) => encoder.encode(text).toHex()));
const room = new Uint8Array(5);
console.log(encoder.encodeInto('aé😀', room), room);
attempt(() => encoder.encodeInto('a', new Uint16Array(1)));

const marked = bytes(0xef, 0xbb, 0xbf, 0x61, 0xff);
console.log([false, true].map((ignoreBOM) => escape(new TextDecoder('utf8', { ignoreBOM }).decode(marked))));
attempt(() => new TextDecoder('utf-8', { fatal: true }).decode(marked));
attempt(() => new TextDecoder('nothing'));
attempt(() => new TextDecoder().decode('text'));
console.log(new TextDecoder(' Latin1 ').encoding, new TextDecoder('shift_jis').decode(bytes(0x82, 0xa0)));
console.log(new TextDecoder('utf-16le').decode(new DataView(bytes(0, 0xff, 0xfe, 0x61, 0).buffer, 1)));

const decoder = new TextDecoder();
console.log(
  [0xe2, 0x82, 0xac, 0xe2].map((byte) => decoder.decode(bytes(byte), { stream: true })),
  decoder.decode(),
);

const halves = ReadableStream.from(['a\ud83d', '\ude00', '\ud83d']);
console.log(
  await Array.fromAsync(halves.pipeThrough(new TextEncoderStream()).pipeThrough(new TextDecoderStream())),
);

// Bytes that stand for themselves take a short cut, which a mark, an open sequence or another encoding must not.
for (const label of ['utf-8', 'utf-16le', 'windows-1252', 'iso-2022-jp']) {
  const chunks = [[97, 98], [0xef, 0xbb, 0xbf, 99], [0xc3], [100, 101], [0xe9, 0xe9], [27, 36, 66], [48, 33], []];
  const decoder = new TextDecoder(label);
  console.log(escape(chunks.map((bytes) => decoder.decode(Uint8Array.from(bytes), { stream: bytes.length > 0 })).join('|')));
}
