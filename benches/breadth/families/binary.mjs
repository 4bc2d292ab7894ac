import { bytes, decimals, integers, on, sized } from "../data.mjs";

const floats = (n) => Float64Array.from(decimals(n));

export default {
  "checksum loop": sized(2000, on(bytes, (data) => {
    let hash = 0x811c9dc5;
    for (let index = 0; index < data.length; index++) hash = Math.imul(hash ^ data[index], 0x01000193);
    return hash;
  })),
  "allocate small arrays": (n) => () => {
    let total = 0;
    for (let index = 0; index < n; index++) total += new Uint8Array(16 + (index & 15)).length;
    return total;
  },
  "from an array": on(decimals, (items) => [new Float64Array(items).length, Float32Array.from(items).length]),
  "to an array": on(bytes, (data) => [Array.from(data), [...data]]),
  "subarray and set": on(bytes, (data) => {
    const output = new Uint8Array(data.length);
    for (let start = 0; start < data.length; start += 4) output.set(data.subarray(start, start + 4), start);
    return output.at(-1);
  }),
  "slice": on(bytes, (data) => {
    let total = 0;
    for (let start = 0; start < data.length; start += 4) total += data.slice(start, start + 32).length;
    return total;
  }),
  "convert between kinds": sized(2000, on(bytes, (data) => new Float32Array(new Int32Array(data)).at(-1))),
  "sort": on(floats, (data) => data.toSorted()),
  "map and reduce": on(floats, (data) => data.map((value) => value * 2).reduce((sum, value) => sum + value, 0)),
  "fill, copyWithin and reverse": sized(2000, (n) => () => new Int32Array(n).fill(7, n / 2).copyWithin(0, n - 9).reverse().at(-1)),
  "indexOf": sized(2000, on((n) => Int32Array.from(integers(n)), (data) => [data.indexOf(-1), data.includes(-2)])),
  "for-of": on(floats, (data) => {
    let total = 0;
    for (const value of data) total += value;
    return total;
  }),
  "DataView records": on(integers, (items) => {
    const view = new DataView(new ArrayBuffer(items.length * 14));
    items.forEach((item, index) => {
      view.setUint32(index * 14, item);
      view.setFloat64(index * 14 + 4, item / 3, true);
      view.setInt16(index * 14 + 12, item);
    });
    let total = 0;
    for (let at = 0; at < view.byteLength; at += 14) total += view.getUint32(at) + view.getFloat64(at + 4, true);
    return total;
  }),
  "toBase64 and toHex": sized(2000, on(bytes, (data) =>
    Uint8Array.fromBase64(data.toBase64()).length + Uint8Array.fromHex(data.toHex()).length)),
  "Atomics counter": (n) => () => {
    const counters = new Int32Array(new SharedArrayBuffer(64));
    for (let index = 0; index < n; index++) Atomics.add(counters, index & 15, 1);
    return Atomics.load(counters, 3);
  },
};
