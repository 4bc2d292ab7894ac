import * as self from "./main.mjs";
export const early = { a: 1 };
export function hoisted() {}
console.log(self);
export let late;
