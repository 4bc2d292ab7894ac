const { Stream, getDefaultHighWaterMark, setDefaultHighWaterMark } = require('internal/stream/base');

const from = (file, name) => () => require(`internal/stream/${file}`)[name];

function withPromises(callbackForm, name) {
  const get = () => require('node:stream/promises')[name];
  return Object.defineProperty(callbackForm, Symbol.for('nodejs.util.promisify.custom'), { get });
}

function pipeline(...stages) {
  const callback = stages.pop();
  require('internal/validate').validateFunction(callback, 'streams[stream.length - 1]');
  return require('internal/stream/pipeline').runPipeline(stages, callback);
}

function finished(...args) {
  return require('internal/stream/finished').finished(...args);
}

module.exports = Object.assign(Stream, {
  Stream,
  finished: withPromises(finished, 'finished'),
  getDefaultHighWaterMark,
  pipeline: withPromises(pipeline, 'pipeline'),
  setDefaultHighWaterMark,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (value) => value instanceof Uint8Array,
  _uint8ArrayToBuffer: (bytes) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength),
});

require('internal/lazy')(Stream, {
  Readable: from('readable', 'Readable'),
  Writable: from('writable', 'Writable'),
  Duplex: from('duplex', 'Duplex'),
  Transform: from('duplex', 'Transform'),
  PassThrough: from('duplex', 'PassThrough'),
  addAbortSignal: from('finished', 'addAbortSignal'),
  compose: from('compose', 'compose'),
  destroy: from('status', 'destroyAny'),
  duplexPair: from('duplex', 'duplexPair'),
  isDestroyed: from('status', 'isDestroyed'),
  isDisturbed: from('status', 'isDisturbed'),
  isErrored: from('status', 'isErrored'),
  isReadable: from('status', 'isReadable'),
  isWritable: from('status', 'isWritable'),
  promises: () => require('node:stream/promises'),
});
