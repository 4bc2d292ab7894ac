// structuredClone. The binding copies what the language defines, and asks here about everything else.

const { classOf, clone } = require('native:util');

/** How the web's own classes are copied, by their tag. */
const COPIERS = {
  __proto__: null,
  Blob: (blob) => blob.slice(0, blob.size, blob.type),
  File: (file) => new File([file], file.name, file),
  DOMException: (error) =>
    Object.defineProperty(new DOMException(error.message, error.name), 'stack', { value: error.stack }),
  CryptoKey: (key) => require('web/crypto/key').copyKey(key),
  KeyObject: (key) => require('internal/crypto/key-object').copyKey(key),
};
const UNCLONEABLE =
  /^(?:MessagePort|URL|URLSearchParams|Headers|Request|Response|(?:Read|Writ)ableStream|TransformStream)$/;

function refuse(message) {
  throw new DOMException(message, 'DataCloneError');
}

function cloneOther(value) {
  const kind = classOf(value);
  if (kind === '' || typeof value === 'function') refuse(`${String(value)} could not be cloned.`);
  if (kind === 'ArrayBuffer') refuse('An ArrayBuffer is detached and could not be cloned.');
  if (kind !== 'Object' && kind !== 'Error')
    refuse(`#<${kind === 'Proxy' ? 'Object' : kind}> could not be cloned.`);
  const tag = value[Symbol.toStringTag];
  if (typeof tag !== 'string') return undefined;
  if (UNCLONEABLE.test(tag)) refuse('Cannot clone object of unsupported type.');
  return COPIERS[tag]?.(value);
}

/** Gives the copy, and the ports that were transferred. Nothing is transferred if copying fails. */
function cloneAndTransfer(value, transfer) {
  const copies = new Map();
  const buffers = new Set();
  for (const item of transfer) {
    if (buffers.has(item) || copies.has(item)) refuse('Transfer list contains duplicate entries');
    if (classOf(item) === 'ArrayBuffer' && !item.detached) buffers.add(item);
    else if (item?.[Symbol.toStringTag] === 'MessagePort')
      copies.set(item, require('web/messages').newPort());
    else refuse('Found invalid value in transferList.');
  }
  const moves = [...copies];
  const copy = clone(value, copies, cloneOther);
  for (const buffer of buffers) buffer.transfer(0);
  return [copy, moves.map(([port, successor]) => require('web/messages').movePort(port, successor))];
}

function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw require('internal/errors').ERR_MISSING_ARGS('value');
  if (options === undefined || options === null) return clone(value, new Map(), cloneOther);
  require('internal/validate').validateObject(options, 'options');
  return cloneAndTransfer(value, options.transfer ?? [])[0];
}

module.exports = { cloneAndTransfer, structuredClone };
