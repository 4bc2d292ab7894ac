// What is absent can still be imported, so that a package fails only if it goes on to use it.

function refuse(what) {
  throw require('internal/errors').coded(Error, 'ERR_NOT_SUPPORTED', `${what} is not supported by gbc-jit`);
}

/** Throws when it is called or constructed. It can be extended. */
const unsupported = (what) =>
  function () {
    refuse(what);
  };

// Values that packages read as they load, only to learn where they are running.
const FACTS = {
  'node:cluster': { isPrimary: true, isMaster: true, isWorker: false, worker: undefined },
  'node:domain': { active: null },
  'node:worker_threads': { isMainThread: true, parentPort: null, workerData: null, threadId: 0 },
};

const isExport = (name) => typeof name === 'string' && !['then', '__esModule', 'default', 'toJSON'].includes(name);

/** Has an export of every name. */
function unsupportedModule(address) {
  const made = new Map();
  return new Proxy(
    { ...FACTS[address] },
    {
      has: (target, name) => name in target || isExport(name),
      get(target, name) {
        if (name in target || !isExport(name)) return target[name];
        if (!made.has(name)) made.set(name, unsupported(`${address} (${name})`));
        return made.get(name);
      },
    },
  );
}

module.exports = { refuse, unsupported, unsupportedModule };
