const { constants, expose, hide, isObject } = require('web/idl');

// In the order of their codes, which start at 1.
const LEGACY = [
  ['INDEX_SIZE', 'IndexSize'],
  ['DOMSTRING_SIZE'],
  ['HIERARCHY_REQUEST', 'HierarchyRequest'],
  ['WRONG_DOCUMENT', 'WrongDocument'],
  ['INVALID_CHARACTER', 'InvalidCharacter'],
  ['NO_DATA_ALLOWED'],
  ['NO_MODIFICATION_ALLOWED', 'NoModificationAllowed'],
  ['NOT_FOUND', 'NotFound'],
  ['NOT_SUPPORTED', 'NotSupported'],
  ['INUSE_ATTRIBUTE', 'InUseAttribute'],
  ['INVALID_STATE', 'InvalidState'],
  ['SYNTAX', 'Syntax'],
  ['INVALID_MODIFICATION', 'InvalidModification'],
  ['NAMESPACE', 'Namespace'],
  ['INVALID_ACCESS', 'InvalidAccess'],
  ['VALIDATION'],
  ['TYPE_MISMATCH', 'TypeMismatch'],
  ['SECURITY', 'Security'],
  ['NETWORK', 'Network'],
  ['ABORT', 'Abort'],
  ['URL_MISMATCH', 'URLMismatch'],
  ['QUOTA_EXCEEDED', 'QuotaExceeded'],
  ['TIMEOUT', 'Timeout'],
  ['INVALID_NODE_TYPE', 'InvalidNodeType'],
  ['DATA_CLONE', 'DataClone'],
];

class DOMException extends Error {
  #name;
  #message;

  constructor(message = '', options = 'Error') {
    super();
    this.#message = `${message}`;
    this.#name = `${isObject(options) ? (options.name ?? 'Error') : options}`;
    if (isObject(options) && 'cause' in options) hide(this, 'cause', options.cause);
    // The first line of the stack needs the name and the message.
    Error.captureStackTrace(this, new.target);
  }

  get name() {
    return #name in this ? this.#name : 'Error';
  }

  get message() {
    return #message in this ? this.#message : '';
  }

  get code() {
    return LEGACY.findIndex(([, name]) => name && `${name}Error` === this.#name) + 1;
  }
}
expose(DOMException);
constants(DOMException, Object.fromEntries(LEGACY.map(([name], index) => [`${name}_ERR`, index + 1])));

module.exports = { DOMException };
