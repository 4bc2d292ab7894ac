// Splits a source in two.

const { supportsByob } = require('web/streams/readable');
const { Lock, valueSource } = require('web/streams/source');
const { resolved } = require('web/streams/support');

/** The branches of a byte stream get a copy each, because a reader may write to a chunk or detach it. */
function tee(source) {
  const lock = new Lock(source);
  const isBytes = supportsByob(source);
  const canceled = Promise.withResolvers();
  const reasons = [];
  const isLive = [true, true];
  let isReading = false;
  let readsAgain = false;

  const ended = () => isLive.includes(true) && canceled.resolve();
  const read = {
    // A turn later, so that an error of the source reaches the branches first.
    chunk: (chunk) =>
      resolved().then(() => {
        readsAgain = false;
        const chunks = [chunk, isBytes && isLive[0] && isLive[1] ? chunk.slice() : chunk];
        branches.forEach((branch, index) => branch.controller.enqueue(chunks[index]));
        isReading = false;
        if (readsAgain) pull();
      }),
    close() {
      isReading = false;
      for (const { controller } of branches) {
        try {
          if (isBytes) controller.end();
          else controller.close();
        } catch {
          // A branch that ends inside an element has failed, and its reader hears of that.
        }
      }
      ended();
    },
    error() {
      isReading = false;
    },
  };

  function pull() {
    readsAgain = isReading;
    if (!isReading) {
      isReading = true;
      lock.read(read);
    }
    return resolved();
  }

  const branches = [0, 1].map((index) => {
    function cancel(reason) {
      isLive[index] = false;
      reasons[index] = reason;
      if (!isLive.includes(true)) canceled.resolve(source.cancel(reasons));
      return canceled.promise;
    }
    return (isBytes ? require('web/streams/bytes').byteSource : valueSource)({ pull, cancel });
  });
  lock.closed.promise.catch((error) => {
    for (const branch of branches) branch.controller.fail(error);
    ended();
  });
  return branches;
}

module.exports = { tee };
