// An inlined array method goes on from where compiled code left it, whatever its callback does.
const ROUNDS = 1500;

/** Heats `body`, and then shows what it gives once `late` is true. */
function show(name, body) {
  for (let round = 0; round < ROUNDS; round++) body([1, 2, 3, 4, 5], false);
  const seen = [[1, 2, 3, 4, 5], [1, 2, "3", 4.5, 5], [1, , 3], []].map((list, index) => {
    try {
      return body(list, index === 0);
    } catch (error) {
      return error instanceof TypeError ? "TypeError" : error;
    }
  });
  console.log(name, JSON.stringify(seen));
}

const odd = (late, index) => (late && index === 2 ? "x" : 1);
show("map", (list, late) => list.map((item, index) => item + odd(late, index)));
show("filter", (list, late) => list.filter((item, index) => (item + odd(late, index)) % 2 === 0));
show("reduce", (list, late) => list.reduce((sum, item, index) => sum + item + odd(late, index), 0));
show("reduce alone", (list, late) => list.reduce((sum, item, index) => sum + item + odd(late, index)));
show("some", (list, late) => list.some((item, index) => item + odd(late, index) === "3x"));
show("every", (list, late) => list.every((item, index) => item + odd(late, index) !== "3x"));
show("find", (list, late) => list.find((item, index) => item + odd(late, index) > 4 || item === undefined));
show("findIndex", (list, late) => list.findIndex((item, index) => item + odd(late, index) === "3x" || !item));
show("calls", (list, late) => {
  let calls = 0;
  list.forEach((item, index) => (calls++, item + odd(late, index)));
  return calls;
});
show("this", (list, late) =>
  list.map(function (item, index, whole) { return item + this.step + whole.length; }, { step: late ? "s" : 1 }));
show("nested", (list, late) =>
  list.map((outer) => list.filter((inner, index) => inner + odd(late, index) > outer).length));
show("shrinking", (list, late) => list.map((item) => (late && (list.length = 2), item)));
show("growing", (list, late) => list.filter((item) => (late && list.push(0, 0, 0, 0, 0, 0), item)));
show("overwriting", (list, late) => list.filter((item, index) => ((list[index] = late ? {} : 0), item)));
show("throwing", (list, late) => list.map((item) => { if (late && item === 3) throw "thrown"; return item; }));
show("catching", (list, late) => {
  let last = 0;
  try {
    list.forEach((item) => { last = item; (late && item === 3 ? null : list).length; });
  } catch {
    return -last;
  }
  return last;
});

let scale = 2;
const rescale = new Function("change", "change()");
show("invalidated", (list, late) =>
  list.map((item) => (rescale(() => late && item === 2 && (scale = 10)), item * scale)));

class Bag extends Array {}
show("subclass", (list, late) => (late ? Bag.from(list) : list).map((item) => item).constructor.name);
show("array-like", (list, late) => Array.prototype.map.call(late ? "abc" : list, (item) => item + item));
show("inherited element", (list, late) =>
  list.map((item, index) => (late && index === 0 && delete list[1] && (Array.prototype[1] = "up"), item)));
Array.prototype.length = 0;
show("species", (list, late) => {
  if (late) Object.defineProperty(Array, Symbol.species, { value: Bag });
  return list.filter((item) => item > 1).constructor.name;
});
