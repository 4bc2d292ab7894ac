const defineLazily = require('internal/lazy');
const { isIP, isIPv4, isIPv6, parseEndpoint } = require('internal/net/addresses');
const { unsupported } = require('internal/unsupported');

function connect(...args) {
  const [options, callback] = parseEndpoint(args);
  return new exports.Socket(options).connect(options, callback ?? (() => {}));
}

Object.assign(exports, {
  isIP,
  isIPv4,
  isIPv6,
  connect,
  createConnection: connect,
  createServer: (options, listener) => new exports.Server(options, listener),
  getDefaultAutoSelectFamily: () => true,
  BlockList: unsupported('net.BlockList'),
  SocketAddress: unsupported('net.SocketAddress'),
});

defineLazily(exports, {
  Socket: () => require('internal/net/socket').Socket,
  Stream: () => exports.Socket,
  Server: () => require('internal/net/server').Server,
});
