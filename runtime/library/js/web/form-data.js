const { File, bytesOf } = require('web/blob');
const { expose, iterablePairs, required, wellFormed } = require('web/idl');
const list = require('web/pairs');

let pairsOf;

function entryValue(value, filename) {
  if (!bytesOf(value)) {
    if (filename !== undefined) throw new TypeError('Only a Blob can have a file name');
    return wellFormed(value);
  }
  if (value instanceof File && filename === undefined) return value;
  return new File([value], filename ?? 'blob', { type: value.type, lastModified: value.lastModified });
}

class FormData {
  #pairs = [];

  constructor(form = undefined) {
    if (form !== undefined) throw new TypeError('FormData takes no argument, because there are no forms');
  }

  static {
    pairsOf = (form) => form.#pairs;
  }

  append(name, value, filename = undefined) {
    required(arguments.length, 'name', 'value');
    this.#pairs.push(wellFormed(name), entryValue(value, filename));
  }

  delete(name) {
    required(arguments.length, 'name');
    list.remove(this.#pairs, wellFormed(name));
  }

  get(name) {
    required(arguments.length, 'name');
    return list.first(this.#pairs, wellFormed(name));
  }

  getAll(name) {
    required(arguments.length, 'name');
    return list.all(this.#pairs, wellFormed(name));
  }

  has(name) {
    required(arguments.length, 'name');
    return list.indexOf(this.#pairs, wellFormed(name)) >= 0;
  }

  set(name, value, filename = undefined) {
    required(arguments.length, 'name', 'value');
    list.set(this.#pairs, wellFormed(name), entryValue(value, filename));
  }
}
iterablePairs(FormData, pairsOf);
expose(FormData, (form) =>
  Object.fromEntries(
    Array.from(
      Map.groupBy(form, ([name]) => name),
      ([name, entries]) => [name, entries.length === 1 ? entries[0][1] : entries.map(([, value]) => value)],
    ),
  ),
);

module.exports = { FormData };
