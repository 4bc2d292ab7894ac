// AssertionError, and the messages that it makes from the two values.

const { inspect } = require('native:util');
const { validateObject } = require('internal/validate');

/**
 * Beyond so many pairs of lines, the differing middle is shown whole, and not searched for what is common.
 */
const MAX_DIFF_WORK = 1 << 20;
const CONTEXT = 5;

const HEADINGS = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
  notDeepStrictEqual: 'Expected "actual" not to be strictly deep-equal to:',
  notStrictEqual: 'Expected "actual" to be strictly unequal to:',
};

const isObject = (value) => Object(value) === value;
const clip = (text, limit) => (text.length > limit ? `${text.slice(0, limit - 3)}...` : text);

function show(value) {
  const limits = { depth: 1000, maxArrayLength: Infinity };
  return inspect(value, { ...limits, compact: false, customInspect: false, sorted: true, getters: true });
}

/**
 * Each line with its mark: `+` if only `actual` has it, `-` if only `expected` has. A final comma is ignored.
 */
function diff(actual, expected) {
  const bare = (lines) => lines.map((line) => (line.endsWith(',') ? line.slice(0, -1) : line));
  const [left, right] = [bare(actual), bare(expected)];
  let [start, leftEnd, rightEnd] = [0, left.length, right.length];
  while (start < leftEnd && start < rightEnd && left[start] === right[start]) start++;
  while (leftEnd > start && rightEnd > start && left[leftEnd - 1] === right[rightEnd - 1])
    (leftEnd--, rightEnd--);
  const width = rightEnd - start + 1;
  const size = (leftEnd - start + 1) * width;
  const table = new Uint32Array(size <= MAX_DIFF_WORK ? size : 0);
  const common = (i, j) => table[(i - start) * width + j - start] ?? 0;
  for (let i = leftEnd - 1; i >= start && table.length > 0; i--) {
    for (let j = rightEnd - 1; j >= start; j--) {
      const best =
        left[i] === right[j] ? common(i + 1, j + 1) + 1 : Math.max(common(i + 1, j), common(i, j + 1));
      table[(i - start) * width + j - start] = best;
    }
  }
  const lines = [];
  for (let i = 0, j = 0; i < left.length || j < right.length;) {
    const isInside = i < leftEnd || j < rightEnd;
    if (!isInside || (i < leftEnd && j < rightEnd && left[i] === right[j])) {
      lines.push(`  ${actual[i].length > expected[j].length ? actual[i] : expected[j]}`);
      (i++, j++);
    } else if (i < leftEnd && (j === rightEnd || common(i + 1, j) >= common(i, j + 1))) {
      lines.push(`+ ${actual[i++]}`);
    } else {
      lines.push(`- ${expected[j++]}`);
    }
  }
  return lines;
}

/** Shortens each long run of common lines. */
function abridge(lines) {
  const kept = [];
  for (let start = 0, end; start < lines.length; start = end) {
    for (end = start + 1; lines[start][0] === ' ' && lines[end]?.[0] === ' ';) end++;
    if (end - start <= CONTEXT + 2) kept.push(...lines.slice(start, end));
    else
      kept.push(
        ...lines.slice(start, start + CONTEXT),
        ...(end < lines.length ? ['...', lines[end - 1]] : []),
      );
  }
  return kept;
}

function differenceMessage(actual, expected, operator, given) {
  const [left, right] = [show(actual), show(expected)];
  const areReferences = operator === 'strictEqual' && isObject(actual) && isObject(expected);
  const heading =
    given ?? (areReferences ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator]);
  const legend = '\n+ actual - expected';
  if (!left.includes('\n') && !right.includes('\n') && !(isObject(actual) && isObject(expected))) {
    const quotes = [actual, expected].filter((value) => typeof value === 'string').length * 2;
    if (left.length + right.length - quotes <= 12 && (actual !== 0 || expected !== 0)) {
      return `${heading}\n\n${left} !== ${right}\n`;
    }
    let same = 0;
    while (same < left.length && left[same] === right[same]) same++;
    const pointer =
      quotes === 4 && same > 2 && left.length + right.length <= 80 ? `\n${' '.repeat(same + 2)}^` : '';
    return `${heading}${legend}\n\n+ ${left}\n- ${right}${pointer}\n`;
  }
  if (left === right)
    return `${given ?? 'Values have same structure but are not reference-equal:'}\n\n${left}\n`;
  const lines = abridge(diff(left.split('\n'), right.split('\n')));
  return `${heading}${legend}${lines.includes('...') ? '\n... Skipped lines' : ''}\n\n${lines.join('\n')}\n`;
}

function messageFor(actual, expected, operator) {
  const [left, right] = [show(actual), show(expected)];
  if (operator in HEADINGS) {
    const isReference = operator === 'notStrictEqual' && isObject(actual);
    const heading = isReference
      ? 'Expected "actual" not to be reference-equal to "expected":'
      : HEADINGS[operator];
    return left.includes('\n')
      ? `${heading}\n\n${left}\n`
      : `${heading}${left.length > 5 ? '\n\n' : ' '}${left}`;
  }
  const [first, second] = [clip(left, 512), clip(right, 512)];
  if (operator === 'deepEqual') {
    return `Expected values to be loosely deep-equal:\n\n${first}\n\nshould loosely deep-equal\n\n${second}`;
  }
  if (operator !== 'notDeepEqual') return `${first} ${operator} ${second}`;
  if (left === right) return `Expected "actual" not to be loosely deep-equal to:\n\n${clip(left, 1024)}`;
  const heading = 'Expected values not to be loosely deep-equal:';
  return [heading, first, 'should not loosely deep-equal', second].join('\n\n');
}

class AssertionError extends Error {
  constructor(options) {
    validateObject(options, 'options');
    const { actual, expected, operator, stackStartFn } = options;
    const given =
      options.message === undefined || options.message === null ? undefined : String(options.message);
    const showsDifference = operator in HEADINGS && !operator.startsWith('not');
    super(
      showsDifference
        ? differenceMessage(actual, expected, operator, given)
        : (given ?? messageFor(actual, expected, operator)),
    );
    Object.defineProperty(this, 'name', {
      value: 'AssertionError [ERR_ASSERTION]',
      writable: true,
      configurable: true,
    });
    Object.assign(this, {
      generatedMessage: !given,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
      diff: 'simple',
    });
    Error.captureStackTrace(this, stackStartFn ?? AssertionError);
    // The stack takes the name that the error has when it is first read.
    void this.stack;
    this.name = 'AssertionError';
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }
}

module.exports = AssertionError;
