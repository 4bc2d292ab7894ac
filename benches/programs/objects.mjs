// Allocation, private fields and polymorphic calls.
class Leaf {
  #value;
  constructor(value) { this.#value = value; }
  sum() { return this.#value; }
}

class Branch {
  constructor(left, right) {
    this.left = left;
    this.right = right;
  }
  sum() { return this.left.sum() + this.right.sum(); }
}

const grow = (depth, seed) => (depth === 0 ? new Leaf(seed) : new Branch(grow(depth - 1, seed), grow(depth - 1, seed + 1)));

export function run() {
  return grow(14, 0).sum();
}
