const { Agent: PlainAgent, GLOBAL_OPTIONS } = require('internal/http/agent');
const defineLazily = require('internal/lazy');
const { inherit } = require('internal/stream/base');

// A socket is shared only by requests that trust the same things, and that present the same certificate.
const TEXT_OPTIONS = [
  'ca',
  'cert',
  'key',
  'pfx',
  'servername',
  'rejectUnauthorized',
  'minVersion',
  'maxVersion',
];
const identities = new WeakMap();
let lastIdentity = 0;
const identityOf = (object) => object && identities.getOrInsertComputed(object, () => ++lastIdentity);

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  PlainAgent.call(this, { defaultPort: 443, protocol: 'https:', ...options });
}
inherit(Agent, PlainAgent);

Object.assign(Agent.prototype, {
  createConnection: (options) => require('node:tls').connect(options),

  getName(options = {}) {
    const trust = TEXT_OPTIONS.map((name) => `${options[name] ?? ''}`);
    const objects = [options.secureContext, options.checkServerIdentity].map(identityOf);
    return [PlainAgent.prototype.getName(options), ...trust, ...objects].join(':');
  },
});

function request(...args) {
  const { ClientRequest, readArguments } = require('internal/http/client');
  const [options, callback] = readArguments(args);
  return new ClientRequest({ ...options, _defaultAgent: exports.globalAgent }, callback);
}

Object.assign(exports, {
  Agent,
  globalAgent: new Agent(GLOBAL_OPTIONS),
  createServer: (options, listener) => new exports.Server(options, listener),
  get: (...args) => request(...args).end(),
  request,
});

defineLazily(exports, {
  Server: () => require('internal/http/server').serverClass(require('node:tls').Server, 'secureConnection'),
});
