// Text for terminals.

const { inspect } = require('native:util');
const check = require('internal/validate');

/** An operating-system command up to its terminator, a control sequence, or a short escape. */
const ESCAPE = /\x1b\][^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;

function stripVTControlCharacters(text) {
  check.validateString(text, 'str');
  return text.replace(ESCAPE, '');
}

function wantsColors(stream) {
  const forced = process.env.FORCE_COLOR;
  if (forced !== undefined) return ['', '1', '2', '3', 'true'].includes(forced);
  return Boolean(stream?.isTTY) && (stream.getColorDepth?.() ?? 4) > 2;
}

function codesOf(style) {
  if (!/^#(?:[\da-f]{3}){1,2}$/i.test(style)) {
    const { colors } = inspect;
    return colors[style] || check.validateOneOf(style, 'format', Object.keys(colors));
  }
  const digits = style.length === 4 ? style.replace(/\w/g, '$&$&') : style;
  return [
    `38;2;${digits
      .match(/\w\w/g)
      .map((pair) => parseInt(pair, 16))
      .join(';')}`,
    39,
  ];
}

function styleText(format, text, { validateStream = true, stream } = {}) {
  check.validateString(text, 'text');
  check.validateBoolean(validateStream, 'options.validateStream');
  const codes = (Array.isArray(format) ? format : [format]).filter((style) => style !== 'none').map(codesOf);
  if (validateStream && !wantsColors(stream ?? process.stdout)) return text;
  return codes.reduceRight((inner, [start, end]) => {
    // Where a style within has ended, this one goes on. Bold and dim end together, and do not replace each
    // other.
    const [opening, closing] = [`\x1b[${start}m`, `\x1b[${end}m`];
    const again = (match, at) =>
      at + match.length >= inner.length ? match : (end === 22 ? match : '') + opening;
    return opening + (inner.includes('\x1b') ? inner.replaceAll(closing, again) : inner) + closing;
  }, text);
}

module.exports = { stripVTControlCharacters, styleText, wantsColors };
