// Streams to and from the network, for both the client and the server.

const native = require('native:http');
const { checkedChunk } = require('web/http/body');
const { chunkSource } = require('web/streams/bytes');
const { sourceOf, streamOf } = require('web/streams/readable');
const { ignore } = require('web/streams/support');

/** A stream of the body that arrives at `inbox`. `onEnd` runs when no more will be read. */
function receive(inbox, onEnd = ignore) {
  async function next() {
    let chunk;
    try {
      chunk = await native.read(inbox);
    } catch (cause) {
      throw new TypeError('terminated', { cause });
    } finally {
      if (!chunk) onEnd();
    }
    return chunk;
  }
  return streamOf(
    chunkSource(next, () => {
      native.cancel(inbox);
      onEnd();
    }),
  );
}

function failStream(stream, reason) {
  sourceOf(stream).controller.fail(reason);
}

/** Sends what `reader` gives, no faster than the peer takes it. It gives false if the peer left first. */
async function transmit(reader, outbox, toChunk = checkedChunk) {
  let isWanted = true;
  const giveUp = (reason) => reader.cancel(reason).catch(ignore);
  const leave = () => {
    isWanted = false;
    giveUp(new DOMException('The connection was closed', 'AbortError'));
  };
  native.whenDropped(outbox).then((isComplete) => isComplete || leave());
  try {
    for (let result; isWanted && !(result = await reader.read()).done;) {
      if (!(await native.write(outbox, toChunk(result.value)))) leave();
    }
    return isWanted && (await native.write(outbox));
  } catch (error) {
    giveUp(error);
    throw error;
  } finally {
    native.close(outbox);
  }
}

module.exports = { failStream, receive, transmit };
