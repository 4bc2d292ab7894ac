// What is absent can still be imported, so that a package fails only if it goes on to use it.

function refuse(what) {
  throw require('internal/errors').coded(Error, 'ERR_NOT_SUPPORTED', `${what} is not supported by gbc-jit`);
}

/** Throws when it is called or constructed. It can be extended. */
const unsupported = (what) =>
  function () {
    refuse(what);
  };

const INSPECTOR = 'Session open close url waitForDebugger';
const NAMES = {
  cluster: 'Worker disconnect fork on once setupMaster setupPrimary',
  dgram: 'Socket createSocket',
  domain: 'Domain create createDomain',
  http2: 'Http2ServerRequest Http2ServerResponse connect createSecureServer createServer getDefaultSettings',
  inspector: INSPECTOR,
  'inspector/promises': INSPECTOR,
  punycode: 'decode encode toASCII toUnicode',
  repl: 'REPLServer Recoverable start',
  sea: 'getAsset getAssetAsBlob getAssetKeys getRawAsset',
  sqlite: 'DatabaseSync StatementSync backup',
  test: 'after afterEach before beforeEach describe it mock only run skip suite test todo',
  'test/reporters': 'dot junit lcov spec tap',
  trace_events: 'createTracing getEnabledCategories',
  v8: `DefaultDeserializer DefaultSerializer Deserializer Serializer deserialize getHeapSnapshot
    getHeapSpaceStatistics getHeapStatistics serialize setFlagsFromString writeHeapSnapshot`,
  vm: `Script compileFunction createContext createScript isContext runInContext runInNewContext
    runInThisContext`,
  wasi: 'WASI',
  worker_threads: `BroadcastChannel MessageChannel MessagePort Worker getEnvironmentData
    receiveMessageOnPort setEnvironmentData`,
};

// What packages read as they load, mostly to learn where they are running.
const VALUES = {
  cluster: { isPrimary: true, isMaster: true, isWorker: false, workers: {} },
  domain: { active: null },
  http2: { constants: {} },
  sea: { isSea: () => false },
  worker_threads: { isMainThread: true, parentPort: null, workerData: null, threadId: 0 },
};

function unsupportedModule(address) {
  const module = address.slice('node:'.length);
  const exports = module === 'test' ? unsupported(address) : {};
  for (const name of NAMES[module].split(/\s+/)) exports[name] = unsupported(`${address} (${name})`);
  return Object.assign(exports, VALUES[module]);
}

module.exports = { refuse, unsupported, unsupportedModule };
