const status = require('internal/stream/status');

const isOptions = (value) =>
  typeof value === 'object' &&
  value !== null &&
  !(status.isNodeStream(value) || status.isIterable(value) || status.isWebStream(value));

function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const options = isOptions(stages.at(-1)) ? stages.pop() : undefined;
    const settle = (error, value) => (error ? reject(error) : resolve(value));
    require('internal/stream/pipeline').runPipeline(stages, settle, options);
  });
}

function finished(stream, options) {
  if (options?.cleanup) require('internal/validate').validateBoolean(options.cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const cleanup = require('internal/stream/finished').finished(stream, options, (error) => {
      if (options?.cleanup) cleanup();
      if (error) reject(error);
      else resolve();
    });
  });
}

module.exports = { finished, pipeline };
