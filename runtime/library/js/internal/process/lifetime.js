// How a program ends: exit codes, and the errors that nothing caught.
const loop = require('native:loop');

function asError(reason) {
  if (typeof reason === 'object' && reason !== null && 'stack' in reason) return reason;
  const shown = require('node:util').inspect(reason);
  const message = `A promise was rejected with ${shown}, and nothing handled the rejection`;
  return require('internal/errors').coded(Error, 'ERR_UNHANDLED_REJECTION', message);
}

module.exports = function install(process) {
  let exitCode;
  let capture = null;
  let isExiting = false;

  function setExitCode(code) {
    if (typeof code === 'string' && code !== '' && Number.isInteger(Number(code))) code = Number(code);
    if (code !== undefined && code !== null) require('internal/validate').validateInteger(code, 'code');
    exitCode = code ?? undefined;
  }

  function end() {
    try {
      if (!isExiting) {
        isExiting = process._exiting = true;
        process.emit('exit', exitCode ?? 0);
      }
    } finally {
      require('native:terminal').setRawMode(false);
    }
    return exitCode ?? 0;
  }

  function offer(error, origin) {
    process.emit('uncaughtExceptionMonitor', error, origin);
    if (capture !== null) capture(error);
    else if (!process.emit('uncaughtException', error, origin)) {
      exitCode = 1;
      end();
      return false;
    }
    return true;
  }

  Object.defineProperty(process, 'exitCode', { get: () => exitCode, set: setExitCode, enumerable: true });
  Object.assign(process, {
    exit(code) {
      if (code !== undefined) setExitCode(code);
      process.reallyExit(end());
    },
    reallyExit: loop.exit,
    hasUncaughtExceptionCaptureCallback: () => capture !== null,
    setUncaughtExceptionCaptureCallback(callback) {
      if (callback !== null) require('internal/validate').validateFunction(callback, 'fn');
      capture = callback;
    },
  });

  loop.listen({
    uncaught: (error) => offer(error, 'uncaughtException'),
    rejected: (reason, promise) =>
      process.emit('unhandledRejection', reason, promise) || offer(asError(reason), 'unhandledRejection'),
    beforeExit: () => process.emit('beforeExit', exitCode ?? 0),
    end(isStalled) {
      if (isStalled) exitCode = 1;
      isExiting = false;
      return end();
    },
  });
};
