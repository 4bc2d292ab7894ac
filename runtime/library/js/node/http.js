const defineLazily = require('internal/lazy');

const agents = () => require('internal/http/agent');
const outgoing = () => require('internal/http/outgoing');

exports.METHODS =
  `ACL BIND CHECKOUT CONNECT COPY DELETE GET HEAD LINK LOCK M-SEARCH MERGE MKACTIVITY MKCALENDAR MKCOL
  MOVE NOTIFY OPTIONS PATCH POST PROPFIND PROPPATCH PURGE PUT QUERY REBIND REPORT SEARCH SOURCE SUBSCRIBE
  TRACE UNBIND UNLINK UNLOCK UNSUBSCRIBE`.split(/\s+/);
exports.createServer = (options, listener) => new exports.Server(options, listener);
exports.request = (...args) => new exports.ClientRequest(...args);
exports.get = (...args) => new exports.ClientRequest(...args).end();
exports.validateHeaderName = (name, label) => void outgoing().validateHeaderName(name, label);
exports.validateHeaderValue = (name, value) => outgoing().validateHeaderValue(name, value);

defineLazily(exports, {
  Agent: () => agents().Agent,
  ClientRequest: () => require('internal/http/client').ClientRequest,
  IncomingMessage: () => require('internal/http/incoming').IncomingMessage,
  OutgoingMessage: () => outgoing().OutgoingMessage,
  STATUS_CODES: () => require('internal/http/response').STATUS_CODES,
  Server: () => require('internal/http/server').serverClass(require('node:net').Server, 'connection'),
  ServerResponse: () => require('internal/http/response').ServerResponse,
  globalAgent: () => new exports.Agent(agents().GLOBAL_OPTIONS),
  maxHeaderSize: () => require('internal/http/parser').MAX_HEADER_SIZE,
});
