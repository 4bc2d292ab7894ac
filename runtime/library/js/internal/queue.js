/** First in, first out, in constant time. */
module.exports = class Queue {
  #items = [];
  #head = 0;

  get length() {
    return this.#items.length - this.#head;
  }

  get first() {
    return this.#items[this.#head];
  }

  set first(item) {
    this.#items[this.#head] = item;
  }

  push(item) {
    this.#items.push(item);
  }

  unshift(item) {
    if (this.#head > 0) this.#items[--this.#head] = item;
    else this.#items.unshift(item);
  }

  shift() {
    const items = this.#items;
    const head = this.#head;
    if (head + 1 >= items.length) {
      if (head === 0) return items.pop();
      this.clear();
      return items[head];
    }
    const item = items[head];
    items[head] = undefined;
    if (++this.#head > 1024 && this.#head * 2 > items.length) {
      this.#items = this.toArray();
      this.#head = 0;
    }
    return item;
  }

  clear() {
    this.#items = [];
    this.#head = 0;
  }

  toArray() {
    return this.#items.slice(this.#head);
  }

  /** Removes and gives everything. */
  drain() {
    const items = this.toArray();
    this.clear();
    return items;
  }

  [Symbol.iterator]() {
    return this.toArray().values();
  }
};
