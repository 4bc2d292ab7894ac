// A callback or a conversion changes the array, or what it inherits, while a method is at work.
const show = (array) => `${array.length}:${Object.entries(array).join(" ")}`;
const then = (effect, number) => ({ valueOf: () => (effect(), number) });
const attempt = (action) => {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
};

let array = [1, 2, 3, 4, 5];
console.log(show(array.slice(then(() => (array.length = 2), 1))));
array = [1, 2, 3, 4, 5];
console.log(show(array.splice(then(() => (array.length = 3), 1), 3, "x")), show(array));
array = [1, 2, 3];
console.log(attempt(() => array.fill(0, then(() => Object.freeze(array), 0))), show(array));
array = [1, 2, 3];
console.log(array.includes(undefined, then(() => (array.length = 0), 0)));
array = [1, 2, 3, 4];
console.log(show(array.map((value) => (array.pop(), value * 2))));
array = [1, 2, 3, 4];
console.log(show(array.filter(() => array.shift())));
array = [1, { toString: () => ((array.length = 2), "short") }, 3, 4];
console.log(array.join());
array = [3, 1, 2];
console.log(show(array.sort((a, b) => ((array.length = 0), a - b))));
array = [1, 2];
Object.defineProperty(array, "length", { writable: false });
console.log(attempt(() => array.push(3)), attempt(() => array.shift()), show(array));

const second = [3, 4];
const first = Object.defineProperty([1, 2], 1, { get: () => second.push(5) });
console.log(show([0].concat(first, second)));

const seen = [];
[0, , 2].forEach((value) => {
  seen.push(value);
  Array.prototype[1] = "inherited";
});
const copies = [[0, , 2].slice(), [0, , 2].concat(), [0, , 2].reverse()].map(show);
const shifted = [0, , 2];
shifted.shift();
delete Array.prototype[1];
console.log(seen.join(), copies.join(" | "), show(shifted));

class Tagged extends Array {}
Array.prototype.constructor = Tagged;
console.log([1].slice() instanceof Tagged, [1].concat(2) instanceof Tagged, [1].map(Number) instanceof Tagged);
Array.prototype.constructor = Array;
