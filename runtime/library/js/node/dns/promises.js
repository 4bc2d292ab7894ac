const { coded } = require('internal/errors');
const { isIP } = require('internal/net/addresses');
const { unsupported } = require('internal/unsupported');
const { validateString } = require('internal/validate');
const native = require('native:net');

let defaultOrder = 'verbatim';

async function lookup(hostname, options) {
  validateString(hostname, 'hostname');
  const {
    all,
    family = 0,
    order = defaultOrder,
  } = typeof options === 'number' ? { family: options } : (options ?? {});
  const wanted = Number(`${family}`.replace('IPv', ''));
  const addresses = isIP(hostname) ? [hostname] : await native.lookup(hostname).catch(unlessMissing);
  const found = addresses
    .map((address) => ({ address, family: isIP(address) }))
    .filter((entry) => !wanted || entry.family === wanted || entry.address === hostname);
  if (found.length === 0) {
    throw coded(Error, 'ENOTFOUND', `getaddrinfo ENOTFOUND ${hostname}`, {
      syscall: 'getaddrinfo',
      hostname,
    });
  }
  if (order !== 'verbatim') found.sort((a, b) => (a.family - b.family) * (order === 'ipv4first' ? 1 : -1));
  return all ? found : found[0];
}

function unlessMissing(error) {
  if (error.code !== 'ENOTFOUND') throw error;
  return [];
}

Object.assign(exports, {
  lookup,
  getDefaultResultOrder: () => defaultOrder,
  setDefaultResultOrder: (order) => void (defaultOrder = order),
});

const QUERIES = ['', '4', '6', 'Any', 'Caa', 'Cname', 'Mx', 'Naptr', 'Ns', 'Ptr', 'Soa', 'Srv', 'Txt'];
const ABSENT = ['Resolver', 'getServers', 'setServers', 'lookupService', 'reverse'];
for (const name of [...ABSENT, ...QUERIES.map((type) => `resolve${type}`)])
  exports[name] = unsupported(`dns.${name}`);
