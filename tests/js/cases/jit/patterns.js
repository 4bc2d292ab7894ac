// The jit tier runs these as machine code, and a trained executable from their stored form.
const show = (...values) => console.log(JSON.stringify(values));
const attempt = (body) => { try { return body(); } catch (error) { return error.name; } };

// A pattern meets the second width only after it has code for the first.
const field = /(?<key>\w+)=(?:"(?<quoted>(?:[^"\\]|\\.)*)"|(?<bare>\S*?))(?=[ ;]|$)/g;
for (const text of ['a=1 b="x \\" y";c=', 'é=€ d="😀 and a tail of more than one vector"', "k=v"]) {
  show([...text.matchAll(field)].map(({ groups, index }) => [index, ...Object.values(groups)]));
}
for (const text of ["abcABC", "ſS", "xΩω"]) show(/(.+)\1/iu.exec(text), /(?<=(\p{Lu}))\p{Ll}/u.exec(text));

// The same source with other flags is another pattern.
for (const flags of ["", "i", "m", "s", "u", "y"]) show(flags, "\nA\n😀".match(new RegExp("^a$|A.\\S|.$", flags)));

// More captures than are gathered on the stack, and more choices than the first stack holds.
show(/(a)(b)(c)(d)(e)(f)(g)(h)(i)(j)(k)(l)?(m)(n)/.exec("abcdefghijkmn"));
show(/^(?:(a)|(b))*$/.exec("ab".repeat(50_000)).slice(1));

// Patterns die with their code.
let matched = 0;
for (let count = 1; count < 20; count++) matched += new RegExp(`^(?:x|yz){${count}}$`).test("xyzxyz");
show(matched);

// The constructor builds nothing, but finds every mistake.
for (const source of ["a|(b", "a)|(b", "(?:a|b)", "(?a)", "(*)", "a|*", "\\p{sc=Hrkt}", "\\p{sc=Kana}", "[b-a]", "]"]) {
  show(source, attempt(() => new RegExp(source, "u").source));
}
