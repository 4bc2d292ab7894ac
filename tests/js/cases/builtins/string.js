const show = (...values) => console.log(JSON.stringify(values));
const attempt = (body) => { try { return body(); } catch (error) { return error.name; } };

// Searching, with every pairing of widths, near and far.
for (const filler of ["a", "\u6100", "é"]) {
  for (const needle of ["a", "ab", "\u0061\u6100", "\u0100", "aab", ""]) {
    const text = filler.repeat(70) + needle + filler.repeat(70);
    show(text.indexOf(needle), text.indexOf(needle, 71), text.lastIndexOf(needle), text.lastIndexOf(needle, 69),
      filler.repeat(200).includes(needle), text.startsWith(needle, 70), text.split(needle).length);
  }
}
show("abc".at(-1), "abc".at(-4), "abc".charAt(-0.5), "abc".charCodeAt(2 ** 32), "😀".codePointAt(1));
show("abcdef".slice(-2, 1), "abcdef".substring(4, -1), "abcdef".substr(-3, 2), "abc".substr(1, NaN));
show("ΑΣ ΑΣ.Σ".toLowerCase(), "ßÿµ".toUpperCase(), "İ\ud800A".toLowerCase(), "a\udc00".toWellFormed());
show(["NFC", "NFD", "NFKC", "NFKD"].map((form) => escape("ẛ̣\ud800é".normalize(form))));
show("x".padStart(6, "ab"), "x".padEnd(4, "😀"), "ab".repeat(3), attempt(() => "ab".repeat(2 ** 30)));
show("\ufeff a\u3000".trim(), " a ".trimStart(), " a ".trimEnd(), [..."a😀\ud800"]);
show(["b", "a", "B", "A", "é", "e", "_", "10", "9", "ab", "a b", "Z", "ñ"].sort((a, b) => a.localeCompare(b)));
show("a.b.c".replace(".", "[$`|$&|$'|$$|$1|$<]"), "aaa".replaceAll("", "-"), "aaa".replaceAll("a", ""));
show("a,b,,c".split(",", 3), "".split(""), "".split(","), "abc".split(undefined, 0), "abc".split("", 2));
show(encodeURIComponent("a é😀/"), decodeURI("%2f%C3%A9"), attempt(() => decodeURI("%C0%80")), unescape("%u00e9%4"));
