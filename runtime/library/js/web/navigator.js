const { hardwareConcurrency, userAgent } = require('native:http');
const { INTERNAL, expose, internalOnly } = require('web/idl');

class Navigator {
  constructor(token = undefined) {
    internalOnly(token);
  }

  get userAgent() {
    return userAgent;
  }
  get hardwareConcurrency() {
    return hardwareConcurrency;
  }
  get language() {
    return 'en-US';
  }
  get languages() {
    return Object.freeze([this.language]);
  }
}
expose(Navigator, []);

module.exports = { Navigator, navigator: new Navigator(INTERNAL), self: globalThis };
