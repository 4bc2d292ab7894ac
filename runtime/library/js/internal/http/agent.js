// Agent: a pool of sockets for each destination.

const EventEmitter = require('node:events');
const { inherit } = require('internal/stream/base');

const LEASE = Symbol('lease');

function Agent(options) {
  if (!(this instanceof Agent)) return new Agent(options);
  EventEmitter.call(this);
  this.options = { __proto__: null, noDelay: true, ...options, path: null };
  this.defaultPort = this.options.defaultPort ?? 80;
  this.protocol = this.options.protocol ?? 'http:';
  this.keepAlive = this.options.keepAlive ?? false;
  this.maxSockets = this.options.maxSockets || Infinity;
  this.maxFreeSockets = this.options.maxFreeSockets || 256;
  this.requests = { __proto__: null };
  this.sockets = { __proto__: null };
  this.freeSockets = { __proto__: null };
}
inherit(Agent, EventEmitter);

function remove(table, name, item) {
  const index = table[name]?.lastIndexOf(item) ?? -1;
  if (index >= 0) table[name].splice(index, 1);
  if (table[name]?.length === 0) delete table[name];
}

function takeWaiting(agent, name) {
  const request = agent.requests[name]?.shift();
  if (agent.requests[name]?.length === 0) delete agent.requests[name];
  return request;
}

function lend(agent, name, socket, request) {
  (agent.sockets[name] ??= []).push(socket);
  request.onSocket(socket);
}

function discard() {
  this.destroy();
}

const IDLE_EVENTS = ['error', 'data', 'end', 'timeout'];

function free(agent, name, socket) {
  remove(agent.sockets, name, socket);
  if (!socket.writable) return socket.destroy();
  const request = takeWaiting(agent, name);
  if (request) return lend(agent, name, socket, request);
  const hasRoom = (agent.freeSockets[name]?.length ?? 0) < agent.maxFreeSockets;
  if (!agent.keepAlive || !hasRoom || !agent.keepSocketAlive(socket)) return socket.destroy();
  for (const event of IDLE_EVENTS) socket.on(event, discard);
  return (agent.freeSockets[name] ??= []).push(socket);
}

function open(agent, name, request) {
  agent.createSocket(request, request[LEASE], (error, socket) => {
    if (error) return request.onSocket(socket, error);
    const forget = () => {
      remove(agent.sockets, name, socket);
      remove(agent.freeSockets, name, socket);
      const next = (agent.sockets[name]?.length ?? 0) < agent.maxSockets && takeWaiting(agent, name);
      if (next) open(agent, name, next);
    };
    socket
      .on('free', () => free(agent, name, socket))
      .on('close', forget)
      .on('agentRemove', forget);
    return lend(agent, name, socket, request);
  });
}

/** Calls a `createConnection`, which may give its socket or pass it to a callback. */
function connectWith(create, options, callback) {
  let isDone = false;
  const done = (error, socket) => {
    if (isDone) return;
    isDone = true;
    callback(error, socket);
  };
  const socket = create(options, done);
  if (socket) done(null, socket);
}

Object.assign(Agent.prototype, {
  createConnection: (options) => require('node:net').connect(options),

  createSocket(_request, options, callback) {
    connectWith((...args) => this.createConnection(...args), options, callback);
  },

  getName({ host, port, localAddress, socketPath } = {}) {
    return `${host || 'localhost'}:${port ?? ''}:${localAddress ?? ''}${socketPath ? `:${socketPath}` : ''}`;
  },

  addRequest(request, given) {
    const options = { ...given, ...this.options, path: given.socketPath };
    const name = this.getName(options);
    const socket = this.freeSockets[name]?.findLast((each) => !each.destroyed);
    request[LEASE] = options;
    if (socket) {
      remove(this.freeSockets, name, socket);
      for (const event of IDLE_EVENTS) socket.off(event, discard);
      this.reuseSocket(socket, request);
      lend(this, name, socket, request);
    } else if ((this.sockets[name]?.length ?? 0) < this.maxSockets) {
      open(this, name, request);
    } else {
      (this.requests[name] ??= []).push(request);
    }
  },

  keepSocketAlive(socket) {
    socket.setTimeout(this.options.timeout ?? 0).unref();
    return true;
  },

  reuseSocket(socket, request) {
    request.reusedSocket = true;
    socket.ref();
  },

  destroy() {
    for (const table of [this.freeSockets, this.sockets]) {
      for (const socket of Object.values(table).flat()) socket.destroy();
    }
  },
});

// Below the five seconds after which many servers close a connection, so that none is used as it closes.
const GLOBAL_OPTIONS = { keepAlive: true, timeout: 4000 };

module.exports = { Agent, GLOBAL_OPTIONS, connectWith };
