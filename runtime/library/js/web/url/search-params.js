const {
  INTERNAL,
  coded,
  expose,
  isObject,
  iterablePairs,
  printAs,
  required,
  wellFormed,
} = require('web/idl');
const list = require('web/pairs');
const { parseForm, serializeForm } = require('web/url/form');

let pairsOf;
/** Makes the parameters follow a URL's new query. */
let reload;

const add = (pairs, name, value) => pairs.push(wellFormed(name), wellFormed(value));
const badPair = () => coded('ERR_INVALID_TUPLE', 'Each query pair must be an iterable [name, value] tuple');
const optional = (value) => (value === undefined ? undefined : wellFormed(value));

class URLSearchParams {
  #pairs = [];
  #onChange;

  constructor(init = '', onChange = undefined) {
    if (init === INTERNAL) this.#onChange = onChange;
    else if (isObject(init)) list.fill(init, this.#pairs, add, badPair);
    else this.#pairs = parseForm(wellFormed(init).replace(/^\?/, ''));
  }

  static {
    pairsOf = (params) => params.#pairs;
    reload = (params, query) => (params.#pairs = parseForm(query ?? ''));
  }

  get size() {
    return this.#pairs.length / 2;
  }

  append(name, value) {
    required(arguments.length, 'name', 'value');
    add(this.#pairs, name, value);
    this.#onChange?.();
  }

  delete(name, value = undefined) {
    required(arguments.length, 'name');
    list.remove(this.#pairs, wellFormed(name), optional(value));
    this.#onChange?.();
  }

  get(name) {
    required(arguments.length, 'name');
    return list.first(this.#pairs, wellFormed(name));
  }

  getAll(name) {
    required(arguments.length, 'name');
    return list.all(this.#pairs, wellFormed(name));
  }

  has(name, value = undefined) {
    required(arguments.length, 'name');
    const values = list.all(this.#pairs, wellFormed(name));
    return value === undefined ? values.length > 0 : values.includes(wellFormed(value));
  }

  set(name, value) {
    required(arguments.length, 'name', 'value');
    list.set(this.#pairs, wellFormed(name), wellFormed(value));
    this.#onChange?.();
  }

  sort() {
    this.#pairs = list.sorted(this.#pairs);
    this.#onChange?.();
  }

  toString() {
    return serializeForm(this.#pairs);
  }
}
iterablePairs(URLSearchParams, pairsOf);
expose(URLSearchParams);
printAs(URLSearchParams, (params, show, { breakLength }) => {
  const entries = Array.from(params, ([name, value]) => `${show(name)} => ${show(value)}`);
  const line = entries.join(', ');
  const inside = line.length > breakLength ? `\n  ${entries.join(',\n  ')} ` : line && ` ${line} `;
  return `${params.constructor.name} {${inside}}`;
});

module.exports = { URLSearchParams, reload };
