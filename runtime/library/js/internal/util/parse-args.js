const { coded } = require('internal/errors');
const check = require('internal/validate');

const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);

function checkOptions(options) {
  check.validateObject(options, 'options');
  for (const [name, option] of Object.entries(options)) {
    const path = `options.${name}`;
    check.validateObject(option, path);
    const { type, short, multiple, default: usual } = option;
    if (type !== 'string' && type !== 'boolean')
      check.invalidType(`${path}.type`, "('string|boolean')", type);
    if (short !== undefined) check.validateString(short, `${path}.short`);
    if (short?.length > 1 || short === '')
      check.invalidValue(`${path}.short`, short, 'must be a single character');
    if (multiple !== undefined) check.validateBoolean(multiple, `${path}.multiple`);
    if (usual === undefined) continue;
    if (multiple) check.validateArray(usual, `${path}.default`);
    for (const item of multiple ? usual : [usual]) {
      if (typeof item !== type) check.invalidType(`${path}.default`, type, item);
    }
  }
}

function tokenize(args, options) {
  const tokens = [];
  let next = 0;
  function addOption(name, rawName, index, inline) {
    const takesNext = inline === undefined && own(options, name)?.type === 'string' && next < args.length;
    const value = takesNext ? args[next++] : inline;
    const inlineValue = value === undefined ? undefined : !takesNext;
    tokens.push({ kind: 'option', name, rawName, index, value, inlineValue });
  }
  for (let hasTerminator = false; next < args.length;) {
    const index = next++;
    const word = args[index];
    if (hasTerminator || word === '-' || !word.startsWith('-')) {
      tokens.push({ kind: 'positional', index, value: word });
    } else if (word === '--') {
      tokens.push({ kind: 'option-terminator', index });
      hasTerminator = true;
    } else if (word.startsWith('--')) {
      const equals = word.indexOf('=', 3);
      const rawName = equals < 0 ? word : word.slice(0, equals);
      addOption(rawName.slice(2), rawName, index, equals < 0 ? undefined : word.slice(equals + 1));
    } else {
      for (let at = 1; at < word.length; at++) {
        const name = Object.keys(options).find((long) => options[long].short === word[at]) ?? word[at];
        const takesRest = own(options, name)?.type === 'string' && at + 1 < word.length;
        addOption(name, `-${word[at]}`, index, takesRest ? word.slice(at + 1) : undefined);
        if (takesRest) break;
      }
    }
  }
  return tokens;
}

function checkUse({ name, rawName, value, inlineValue }, option, allowPositionals) {
  const refuse = (code, message) => {
    throw coded(TypeError, `ERR_PARSE_ARGS_${code}`, message);
  };
  if (!option) {
    const hint =
      ". To specify a positional argument starting with a '-', place it at the end of the command " +
      `after '--', as in '-- ${JSON.stringify(rawName)}`;
    refuse('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowPositionals ? hint : ''}`);
  }
  const names = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  if (option.type === 'boolean') {
    if (value !== undefined) refuse('INVALID_OPTION_VALUE', `Option '${names}' does not take an argument`);
  } else if (value === undefined) {
    refuse('INVALID_OPTION_VALUE', `Option '${names} <value>' argument missing`);
  } else if (!inlineValue && /^-./.test(value)) {
    const hint = `To give it a value that starts with a dash, write '--${name}=-XYZ'.`;
    refuse('INVALID_OPTION_VALUE', `Option '${rawName}' argument is ambiguous.\n${hint}`);
  }
}

module.exports = function parseArgs(config = {}) {
  const { args = process.argv.slice(2), options = {}, strict = true, allowNegative = false } = config;
  const { allowPositionals = !strict, tokens: wantsTokens = false } = config;
  check.validateArray(args, 'args');
  const switches = { strict, allowPositionals, tokens: wantsTokens, allowNegative };
  for (const name in switches) check.validateBoolean(switches[name], name);
  checkOptions(options);

  const [values, positionals, tokens] = [{ __proto__: null }, [], tokenize(args, options)];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      const message = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
      if (!allowPositionals) throw coded(TypeError, 'ERR_PARSE_ARGS_UNEXPECTED_POSITIONAL', message);
      positionals.push(token.value);
    } else if (token.kind === 'option') {
      const mayNegate = allowNegative && token.name.startsWith('no-') && token.value === undefined;
      const isNegated = mayNegate && (!strict || own(options, token.name.slice(3))?.type === 'boolean');
      if (isNegated) token.name = token.name.slice(3);
      const [option, value] = [own(options, token.name), token.value ?? !isNegated];
      if (strict) checkUse(token, option, allowPositionals);
      if (token.name === '__proto__') continue;
      if (option?.multiple) (values[token.name] ??= []).push(value);
      else values[token.name] = value;
    }
  }
  for (const [name, option] of Object.entries(options)) {
    if (option.default !== undefined && name !== '__proto__') values[name] ??= option.default;
  }
  return wantsTokens ? { values, positionals, tokens } : { values, positionals };
};
