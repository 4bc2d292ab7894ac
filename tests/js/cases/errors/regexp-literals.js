for (const literal of ["/(?<a\uD801>.)/", "/(?<a\uDCA4>.)/u", "/[\\c]/u", "/[\\c_]/u", "/[\\c_]/", "/\uD801/"]) {
  try {
    console.log(eval(literal) instanceof RegExp);
  } catch (error) {
    console.log(error.name);
  }
}
