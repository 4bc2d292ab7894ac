const { classOf } = require('native:util');

const is = (name) => (value) => classOf(value) === name;
const oneOf =
  (...classes) =>
  (value) =>
    classes.includes(classOf(value));

const ELEMENTS =
  'Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float16 Float32 Float64 BigInt64 BigUint64';
const NAMED = 'ArrayBuffer DataView Date Map Promise Proxy RegExp Set SharedArrayBuffer WeakMap WeakSet';
const BOXES = ['Arguments', 'BigInt', 'Boolean', 'Generator', 'Number', 'String', 'Symbol'];

for (const name of ELEMENTS.split(' ')) exports[`is${name}Array`] = is(`${name}Array`);
for (const name of NAMED.split(' ')) exports[`is${name}`] = is(name);
for (const name of BOXES) exports[`is${name}Object`] = is(name);

// The tag is looked at first, so that asking loads no cryptography.
const isTagged = (value, tag) => classOf(value) === 'Object' && value[Symbol.toStringTag] === tag;

Object.assign(exports, {
  isAnyArrayBuffer: oneOf('ArrayBuffer', 'SharedArrayBuffer'),
  isArrayBufferView: ArrayBuffer.isView,
  isAsyncFunction: oneOf('AsyncFunction', 'AsyncGeneratorFunction'),
  isBoxedPrimitive: oneOf('BigInt', 'Boolean', 'Number', 'String', 'Symbol'),
  isCryptoKey: (value) => isTagged(value, 'CryptoKey') && require('web/crypto/key').isCryptoKey(value),
  isExternal: oneOf(),
  isGeneratorFunction: oneOf('GeneratorFunction', 'AsyncGeneratorFunction'),
  isKeyObject: (value) =>
    isTagged(value, 'KeyObject') && require('internal/crypto/key-object').isKeyObject(value),
  isMapIterator: oneOf('Map Iterator'),
  isModuleNamespaceObject: oneOf('Module'),
  isNativeError: is('Error'),
  isSetIterator: oneOf('Set Iterator'),
  isTypedArray: (value) => ArrayBuffer.isView(value) && classOf(value) !== 'DataView',
});
