const { Buffer } = require('node:buffer');
const { coded } = require('internal/errors');
const { parseEndpoint } = require('internal/net/addresses');
const net = require('internal/net/server');
const { Socket, internals } = require('internal/net/socket');
const { setTimeout } = require('internal/timers');
const { refuse, unsupported } = require('internal/unsupported');
const native = require('native:net');

const VERSIONS = ['TLSv1.2', 'TLSv1.3'];
const HANDSHAKE_TIMEOUT = 120_000;
// To ignore one of these would give a connection that is weaker than, or other than, what was asked for.
const REFUSED = ['pfx', 'crl', 'SNICallback', 'ALPNCallback', 'pskCallback'];
const CONTEXT = Symbol('context');

class SecureContext {
  constructor(options) {
    const { ca, cert, key, minVersion, maxVersion } = options ?? {};
    REFUSED.filter((name) => options?.[name]).forEach((name) => refuse(`The TLS option "${name}"`));
    const versions = VERSIONS.filter((version) => !(version < minVersion) && !(version > maxVersion));
    const [firstKey] = [key].flat();
    const list = (value) => (value ? [value].flat() : undefined);
    this[CONTEXT] = {
      ca: list(ca),
      cert: list(cert),
      key: firstKey?.pem ?? (firstKey || undefined),
      versions,
    };
  }
}

function nativeOptions(options) {
  return {
    ...(options.secureContext ?? new SecureContext(options))[CONTEXT],
    protocols: Array.isArray(options.ALPNProtocols) ? options.ALPNProtocols : undefined,
    rejectUnauthorized: options.rejectUnauthorized !== false,
    requestCert: options.requestCert,
  };
}

/** Gives an error unless the certificate is for that name. */
function checkServerIdentity(hostname, certificate) {
  if (native.isCertificateFor(certificate.raw, hostname)) return undefined;
  const message = `Hostname/IP does not match certificate's altnames: ${hostname}`;
  return coded(Error, 'ERR_TLS_CERT_ALTNAME_INVALID', message, { host: hostname, cert: certificate });
}

class TLSSocket extends Socket {
  #options;
  #native;
  #facts = [];

  encrypted = true;
  authorized = false;
  authorizationError = null;
  alpnProtocol = null;

  constructor(socket, options = {}) {
    const { allowHalfOpen = socket?.allowHalfOpen, highWaterMark, signal, noDelay, keepAlive } = options;
    super({ allowHalfOpen, highWaterMark, signal, noDelay, keepAlive });
    this.#options = options;
    this.#native = options.isServer
      ? (options[CONTEXT] ?? native.serverContext(nativeOptions(options)))
      : nativeOptions(options);
    if (socket) this.#takeOver(socket);
  }

  #takeOver(socket) {
    if (!(socket instanceof Socket)) refuse('TLS over a stream that is not a net.Socket');
    this.connecting = true;
    socket.on('error', (error) => this.destroy(error));
    socket.on('close', () => this.destroy());
    this.on('close', () => socket.destroy());
    internals.detach(socket, (handle) => {
      if (this.destroyed) return;
      internals.attach(this, handle);
      this.connecting = false;
      this.#shakeHands();
    });
  }

  [internals.CONNECTED]() {
    this.connecting = false;
    this.#shakeHands();
    this.emit('connect');
  }

  #shakeHands() {
    const { isServer, servername, host, checkServerIdentity: check } = this.#options;
    const name = servername || host || 'localhost';
    const done = (error, [facts, detail] = []) => {
      if (error) return this.destroy(error);
      this.#facts = facts;
      this.alpnProtocol = facts[2] ?? false;
      this.servername = (isServer ? detail : servername) || false;
      if (!isServer) {
        const mismatch = detail === null && check?.(name, this.getPeerCertificate());
        if (mismatch && this.#native.rejectUnauthorized) return this.destroy(mismatch);
        this.authorizationError = mismatch ? (mismatch.code ?? mismatch.message) : detail;
      }
      this.authorized = isServer ? facts[3] !== null : this.authorizationError === null;
      internals.begin(this);
      this.emit('secure');
      if (!isServer) this.emit('secureConnect');
    };
    const handle = internals.handleOf(this);
    if (isServer) native.secureServer(handle, this.#native, done);
    else native.secureClient(handle, { ...this.#native, servername: name, checksName: !check }, done);
  }

  getProtocol() {
    return this.#facts[0]?.replace('_', '.') ?? null;
  }

  getCipher() {
    const name = this.#facts[1]?.replace('TLS13_', 'TLS_');
    return name ? { name, standardName: name, version: this.getProtocol() } : undefined;
  }

  getPeerCertificate() {
    if (!this.#facts[3]) return {};
    const raw = Buffer.from(this.#facts[3]);
    const digest = (algorithm) =>
      require('node:crypto')
        .createHash(algorithm)
        .update(raw)
        .digest('hex')
        .toUpperCase()
        .match(/../g)
        .join(':');
    return {
      raw,
      fingerprint: digest('sha1'),
      fingerprint256: digest('sha256'),
      fingerprint512: digest('sha512'),
    };
  }

  isSessionReused() {
    return false;
  }
}

class Server extends net.Server {
  #options;

  constructor(options, listener) {
    if (typeof options === 'function') [options, listener] = [{}, options];
    super(options, (socket) => this.#secure(socket));
    this.setSecureContext(options);
    if (listener) this.on('secureConnection', listener);
  }

  setSecureContext(options) {
    options = { ...this.#options, ...options, isServer: true };
    this.#options = { ...options, [CONTEXT]: native.serverContext(nativeOptions(options)) };
  }

  #secure(plain) {
    const socket = new TLSSocket(plain, this.#options);
    const expire = () => socket.destroy(coded(Error, 'ERR_TLS_HANDSHAKE_TIMEOUT', 'TLS handshake timeout'));
    const timer = setTimeout(expire, this.#options.handshakeTimeout ?? HANDSHAKE_TIMEOUT).unref();
    const fail = (error) => this.emit('tlsClientError', error, socket);
    socket.server = this;
    socket.on('error', fail).on('close', () => timer.close());
    socket.once('secure', () => {
      timer.close();
      socket.off('error', fail);
      this.emit('secureConnection', socket);
    });
  }
}

function connect(...args) {
  const [endpoint, callback] = parseEndpoint(args);
  const options = { ...endpoint, ...args.slice(1).find((arg) => typeof arg === 'object'), isServer: false };
  const socket = new TLSSocket(options.socket, options);
  if (callback) socket.once('secureConnect', callback);
  return options.socket ? socket : socket.connect(options);
}

module.exports = {
  DEFAULT_MIN_VERSION: VERSIONS[0],
  DEFAULT_MAX_VERSION: VERSIONS[1],
  SecureContext,
  Server,
  TLSSocket,
  checkServerIdentity,
  connect,
  createSecureContext: (options) => new SecureContext(options),
  createServer: (options, listener) => new Server(options, listener),
  getCiphers: unsupported('tls.getCiphers'),
  getCACertificates: unsupported('tls.getCACertificates'),
};
