import { ids, integers, on, sized, users, words } from "../data.mjs";

const dictionary = (n) => Object.fromEntries(ids(n).map((id, index) => [id, index]));

export default {
  "keys": on(users, (items) => items.reduce((count, user) => count + Object.keys(user).length, 0)),
  "values": on(users, (items) => items.reduce((count, user) => count + Object.values(user).length, 0)),
  "entries and fromEntries": on(users, (items) =>
    items.map((user) => Object.fromEntries(Object.entries(user).filter(([key]) => key !== "tags")))),
  "assign": on(users, (items) => items.map((user) => Object.assign({}, user, { seen: true }))),
  "freeze": on(integers, (items) => items.map((item) => Object.freeze({ item, next: item + 1 }))),
  "create": on(users, (items) => items.map((user) => Object.create(user).id)),
  "create without a prototype": on(words, (items) => items.map((word) => {
    const query = Object.create(null);
    query.page = 1;
    query[word] = true;
    return query;
  })),
  "defineProperty": on(integers, (items) => items.map((value) => Object.defineProperty({}, "id", { value, enumerable: true }))),
  "define a getter": on(integers, (items) => items.map((value) => Object.defineProperty({}, "id", { get: () => value }).id)),
  "getOwnPropertyDescriptor": on(users, (items) => items.filter((user) => Object.getOwnPropertyDescriptor(user, "name").writable).length),
  "hasOwn and in": on(users, (items) =>
    items.filter((user) => Object.hasOwn(user, "team") && !Object.prototype.hasOwnProperty.call(user, "x") && "id" in user).length),
  "toString as a type test": on(users, (items) =>
    items.filter((user) => Object.prototype.toString.call(user.active ? user : user.tags) === "[object Object]").length),
  "getPrototypeOf": on(users, (items) => items.filter((user) => Object.getPrototypeOf(user) === Object.prototype).length),
  "setPrototypeOf": on(integers, (items) => {
    const methods = { double() { return this.item * 2; } };
    return items.map((item) => Object.setPrototypeOf({ item }, methods).double());
  }),
  "groupBy": on(users, (items) => Object.keys(Object.groupBy(items, (user) => user.team))),
  "for-in": on(users, (items) => {
    let count = 0;
    for (const user of items) for (const key in user) if (user[key]) count++;
    return count;
  }),
  "delete a property": on(users, (items) => items.map((user) => {
    const copy = { id: user.id, password: user.name, team: user.team };
    delete copy.password;
    return copy;
  })),
  "count words in a dictionary": on(words, (items) => {
    const counts = {};
    for (const word of items) counts[word] = (counts[word] ?? 0) + 1;
    return counts;
  }),
  "fill and empty a dictionary": on(ids, (items) => {
    const sessions = {};
    for (const id of items) sessions[id] = id.length;
    for (const id of items) delete sessions[id];
    return sessions;
  }),
  "walk a dictionary": on(dictionary, (table) => Object.entries(table).reduce((sum, [key, value]) => sum + key.length + value, 0)),
  "dictionary with number keys": on(integers, (items) => {
    const byId = {};
    for (const item of items) byId[item] = item;
    return Object.values(byId).length;
  }),
  "deep clone by hand": on(users, function clone(value) {
    if (Array.isArray(value)) return value.map((item) => clone(item));
    if (typeof value !== "object" || value === null) return value;
    const copy = {};
    for (const key of Object.keys(value)) copy[key] = clone(value[key]);
    return copy;
  }),
  "structuredClone": sized(50, on(users, (items) => structuredClone(items))),
  "symbols as keys": on(integers, (items) => items.map((item) => ({ [Symbol.for("id")]: item })[Symbol.for("id")])),
  "Reflect": on(users, (items) => items.map((user) => Reflect.has(user, "id") && Reflect.get(user, "id") + Reflect.ownKeys(user).length)),
  "Proxy get and set": on(integers, (items) => {
    const state = new Proxy({ total: 0 }, {
      get: (target, key, receiver) => Reflect.get(target, key, receiver),
      set: (target, key, value) => Reflect.set(target, key, value),
    });
    for (const item of items) state.total += item;
    return state.total;
  }),
  "Proxy creation and keys": sized(50, on(users, (items) => items.map((user) => Object.keys(new Proxy(user, {})).length))),
};
