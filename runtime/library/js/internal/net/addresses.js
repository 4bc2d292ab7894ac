const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;

const isIPv4 = (text) => IPV4.test(text);

function isIPv6(text) {
  const address = `${text}`.replace(/%[\w.:-]+$/, '');
  const halves = address.split('::');
  const groups = halves.filter((half) => half !== '').flatMap((half) => half.split(':'));
  if (isIPv4(groups.at(-1)) && !address.endsWith(':')) groups.splice(-1, 1, '0', '0');
  const isWhole = halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
  return isWhole && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

const isIP = (text) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0);

/** Takes what the binding gives. */
function describe(found) {
  if (!found) return undefined;
  const [address, port] = found;
  return { address, family: address.includes(':') ? 'IPv6' : 'IPv4', port };
}

function toPort(port) {
  const isNumeric = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  if (isNumeric && Number(port) === (port & 0xffff)) return Number(port);
  const { coded, describeReceived } = require('internal/errors');
  const message = `Port should be >= 0 and < 65536. Received ${describeReceived(port)}.`;
  throw coded(RangeError, 'ERR_SOCKET_BAD_PORT', message);
}

/** `(options)`, `(path)` or `(port, host)`, and then perhaps a callback. */
function parseEndpoint(args) {
  const callback = typeof args.at(-1) === 'function' ? args.pop() : undefined;
  const [first, host] = args;
  if (typeof first === 'object' && first !== null) return [first, callback];
  if (typeof first === 'string' && !(Number(first) >= 0)) return [{ path: first }, callback];
  return [typeof host === 'string' ? { port: first, host } : { port: first }, callback];
}

module.exports = { isIP, isIPv4, isIPv6, describe, toPort, parseEndpoint };
