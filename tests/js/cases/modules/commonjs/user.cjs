const attempt = (specifier) => {
  try { return require(specifier); } catch (error) { return error.code === "MODULE_NOT_FOUND" ? error.code : "threw"; }
};
module.exports = [
  `this: ${this === exports}, loaded: ${module.loaded}, place: ${__filename.slice(__dirname.length)}`,
  `shared: ${require("./counter.cjs")()}`,
  `cycle: ${require("./left.cjs").seen}`,
  `json: ${require("./data").answer} ${require("./data") === require("./data.json")}`,
  `resolve: ${require.resolve("./left.cjs").slice(__dirname.length)}`,
  `retry: ${attempt("./flaky.cjs")} ${attempt("./flaky.cjs")} ${attempt("./flaky.cjs")}`,
  `modules: ${require("./plain.mjs").kind} ${attempt("./awaits.mjs")} ${attempt("./absent")}`,
];
