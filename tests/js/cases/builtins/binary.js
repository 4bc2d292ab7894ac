const show = (...values) => console.log(values.map(String).join(" | "));
const attempt = (body) => { try { return body(); } catch (error) { return error.name; } };
const counting = (Class, length) => Class.from({ length }, (_, index) => index + 1);

const bytes = counting(Uint8Array, 8);
bytes.set(bytes.subarray(0, 4), 2);
show(bytes, bytes.copyWithin(0, 5).slice(-4), bytes.toReversed().with(-1, 300));
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 4));
show(bytes, new Uint8ClampedArray(new Int8Array([-1, 5])), new Int8Array(new Uint8Array([255])));
show(new Float32Array(21).fill(1.5, 1, -1), new Float64Array([1, NaN, -0, 0, -Infinity, -2]).sort().map((x) => 1 / x));
show(new Int16Array([3, -1, 2]).toSorted(), new BigInt64Array([3n, -1n]).sort(), counting(Int8Array, 3).sort((a, b) => b - a));

const view = new DataView(new ArrayBuffer(10), 1);
view.setFloat16(0, 1.5);
view.setInt32(2, -2, true);
show(new Uint8Array(view.buffer), view.getBigUint64(0), view.getInt16(2), attempt(() => view.getInt16(8)));
show(Uint8Array.fromBase64("aGk/ Pw==").toHex(), Uint8Array.fromHex("fbff").toBase64({ alphabet: "base64url" }));

// The buffer or the source changes in the middle of a call.
const shrinking = (length) => {
  const array = new Uint8Array(new ArrayBuffer(6, { maxByteLength: 8 }));
  array.set([1, 2, 3, 4, 5, 6]);
  return [array, (value) => ({ valueOf: () => (array.buffer.resize(length), value) })];
};
for (const call of [
  (array, shrink) => array.fill(9, shrink(1)),
  (array, shrink) => array.copyWithin(0, shrink(2)),
  (array, shrink) => array.slice(shrink(1)),
  (array, shrink) => array.includes(undefined, shrink(0)),
  (array, shrink) => (array.set([7, shrink(8), 9, 10, 11]), array),
  (array, shrink) => array.sort((a, b) => +shrink(b - a)),
]) show(attempt(() => call(...shrinking(3))));
const source = [1, { valueOf: () => ((source[2] = 9), 2) }, 3];
show(new Uint8Array(source));
const doomed = new Uint8Array(4);
show(attempt(() => doomed.fill({ valueOf: () => doomed.buffer.transfer().byteLength })), doomed.length);

const shared = new Int32Array(new SharedArrayBuffer(8));
show(Atomics.sub(shared, 0, 1), Atomics.compareExchange(shared, 0, -1, 5), Atomics.wait(shared, 0, 4), Atomics.wait(shared, 0, 5, 1));
Atomics.waitAsync(shared, 0, 5).value.then(show);
show(Atomics.notify(shared, 1), Atomics.notify(shared, 0));
