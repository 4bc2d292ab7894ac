const { unsupported } = require('internal/unsupported');
const { invalidValue } = require('internal/validate');
const native = require('native:modules');

const PREFIXED_ONLY = /^node:(?:sea|sqlite|test)\b/;
const addresses = require('native:library').publicNames();
const builtinModules = addresses.map((name) => (PREFIXED_ONLY.test(name) ? name : name.slice(5))).sort();

function createRequire(filename) {
  const location = typeof filename === 'string' ? filename : filename?.href;
  if (!/^(?:\/|file:)/.test(location)) {
    invalidValue('filename', filename, 'must be a file URL object, file URL string, or absolute path string');
  }
  return native.createRequire(location);
}

const Module = unsupported('Constructing a Module');

module.exports = Object.assign(Module, {
  Module,
  builtinModules: Object.freeze(builtinModules),
  createRequire,
  isBuiltin: (name) => addresses.includes(name) || builtinModules.includes(name),
  globalPaths: [],
  _cache: native.cache,
  findSourceMap: () => undefined,
  // There is no such cache, which programs are to expect.
  enableCompileCache: () => ({ status: 3 }),
  getCompileCacheDir: () => undefined,
  register: unsupported('module.register'),
  registerHooks: unsupported('module.registerHooks'),
  syncBuiltinESMExports: unsupported('module.syncBuiltinESMExports'),
});
