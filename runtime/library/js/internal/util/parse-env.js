// The variables in a `.env` file.
const check = require('internal/validate');

const ASSIGNMENT =
  /^[ \t]*(?:export[ \t]+)?([^\s#=][^=\n]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*)).*/gm;

function parseEnv(content) {
  check.validateString(content, 'content');
  const matches = content.replaceAll('\r', '').matchAll(ASSIGNMENT);
  const entries = matches.map(([, name, double, single, tick, bare]) => [
    name.trim(),
    double?.replaceAll('\\n', '\n') ?? single ?? tick ?? bare.trim(),
  ]);
  return Object.fromEntries([...new Map(entries)].sort(([left], [right]) => (left < right ? -1 : 1)));
}

module.exports = parseEnv;
