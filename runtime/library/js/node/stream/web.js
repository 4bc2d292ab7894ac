const { ReadableByteStreamController, ReadableStreamBYOBRequest } = require('web/streams/bytes');
const {
  ReadableStream,
  ReadableStreamBYOBReader,
  ReadableStreamDefaultReader,
} = require('web/streams/readable');
const { WritableStreamDefaultController } = require('web/streams/sink');
const { ReadableStreamDefaultController } = require('web/streams/source');
const { WritableStream, WritableStreamDefaultWriter } = require('web/streams/writable');

module.exports = {
  ReadableStream,
  ReadableStreamDefaultReader,
  ReadableStreamBYOBReader,
  ReadableStreamBYOBRequest,
  ReadableByteStreamController,
  ReadableStreamDefaultController,
  WritableStream,
  WritableStreamDefaultWriter,
  WritableStreamDefaultController,
  ...require('web/streams/transform'),
  ...require('web/streams/strategies'),
  ...require('web/streams/text'),
  CompressionStream,
  DecompressionStream,
};
