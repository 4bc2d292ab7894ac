function expect(holds, rule, input) {
  if (!holds) console.log("broken:", rule, JSON.stringify(input));
}

function parsed(parse) {
  try {
    return { result: parse() };
  } catch (error) {
    return { isRefused: error instanceof SyntaxError };
  }
}

function same(left, right) {
  if (typeof left !== "object" || left === null || right === null) return Object.is(left, right);
  const [keys, others] = [Object.keys(left), Object.keys(right)];
  return keys.length === others.length && keys.every((key, at) => key === others[at] && same(left[key], right[key]));
}

// The same text in two-byte storage.
const widened = (text) => ("€".repeat(40) + text).slice(40);

function checkJson(text, isValid) {
  const { result, isRefused } = parsed(() => JSON.parse(text));
  expect(isValid ? isRefused === undefined : isRefused, "serde_json disagrees on whether it is JSON", text);
  if (isRefused !== undefined) return;
  expect(same(result, (0, eval)(`(${text})`)), "it differs from the literal", text);
  expect(same(result, JSON.parse(widened(text), (key, value) => value)), "it differs under a reviver", text);
  const written = JSON.stringify(result);
  expect(written === JSON.stringify(JSON.parse(JSON.stringify(result, (key, value) => value, 1))), "no round trip", text);
  console.log(">", written);
}

function checkRegExp(source, flags, ...subjects) {
  const { result: pattern, isRefused } = parsed(() => new RegExp(source, flags));
  expect(isRefused !== false, "it is refused without a SyntaxError", [source, flags]);
  if (!pattern) return console.log("> refused", JSON.stringify(source), flags);
  const matches = (pattern, text) => Array.from(text.matchAll(pattern), (match) => [match.index, ...match]);
  // An alternative that never matches takes away every shortcut that depends on how a match starts.
  const roundabout = new RegExp(`(?:${pattern.source})|[^]{0,9}(?!)`, flags);
  for (const subject of subjects) {
    const [found, input] = [matches(pattern, subject), [source, flags, subject]];
    expect(same(found, matches(pattern, widened(subject))), "it depends on how the text is stored", input);
    expect(same(found, matches(roundabout, subject)), "a shortcut changes the result", input);
    const replaced = subject.replace(pattern, "<$&>");
    expect(replaced === subject.replace(pattern, (match) => `<${match}>`), "the replacements differ", input);
    console.log(">", JSON.stringify([input, found, subject.split(pattern)]));
  }
}

function checkDate(text) {
  const date = new Date(text);
  const time = date.getTime();
  expect(Object.is(time, Date.parse(widened(text))), "it depends on how the text is stored", text);
  console.log(">", JSON.stringify(text), time);
  if (Number.isNaN(time)) return;
  expect(Number.isInteger(time) && Math.abs(time) <= 8.64e15, "it is out of range", text);
  expect(Date.parse(date.toISOString()) === time, "its ISO form reads differently", text);
  const isUnambiguous = date.getUTCFullYear() >= 100;
  const whole = time - date.getUTCMilliseconds();
  expect(!isUnambiguous || Date.parse(date.toUTCString()) === whole, "its UTC form reads differently", text);
}
