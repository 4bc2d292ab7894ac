const show = (...values) => console.log(values.map((value) => (Object.is(value, -0) ? "-0" : String(value))).join(" "));

for (const number of [0, 0.5, 2.5, -1.005, 1.45, 9.995, 99.5, 0.000001, 1.25e-7, 123456.789, 2 ** 60, 5e-324, -1e-30]) {
  show(number.toFixed(0), number.toFixed(2), number.toFixed(30), number.toPrecision(1), number.toPrecision(2),
    number.toPrecision(25), number.toExponential(), number.toExponential(1));
}
for (const number of [255, -255.5, 0.1, 1 / 3, 2 ** 53, 0.9999999999999999]) {
  show(number.toString(2), number.toString(16), number.toString(32));
}
show((0.5).toString(3), (123.456).toString(36), (2 ** 80).toString(16));
show(parseInt("  -0x1fz"), parseInt("-0"), parseInt(1e21), parseInt(5e-7), parseInt("z", 36), parseInt("9".repeat(400)));
show(parseFloat("1.e2x"), parseFloat(".e1"), parseFloat("-.5e"), parseFloat("-Infinity!"), parseFloat(-0), parseFloat("+"));
show(Math.round(-0.5), Math.round(0.49999999999999994), Math.round(2 ** 52 + 1), Math.round(-2.5), Math.sign(-0));
show(Math.max(0, -0), Math.min(0, -0), Math.max(NaN, 1), Math.hypot(3, 4, 12), Math.hypot(NaN, Infinity), Math.f16round(1.337));

const prime = 2n ** 255n - 19n;
let power = 1n;
for (let round = 0; round < 300; round++) power = (power * 0xfedcba9876543210fedcban + 1n) % prime;
show(power, -power / 12345678901234567890123n, -power >> 200n, (-power & (2n ** 70n - 1n)).toString(16), ~power ^ prime);
show(BigInt.asIntN(64, 2n ** 63n), BigInt.asUintN(65, -1n), BigInt.asIntN(0, 5n), Number(2n ** 64n + 2049n), BigInt(1e21));
show(2n ** 53n + 1n > 2 ** 53, 10n ** 400n < Infinity, 1n < 1.5, BigInt("7".repeat(5000)) % prime, BigInt(" 0b101 "));
