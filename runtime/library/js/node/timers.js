Object.assign(exports, require('internal/timers'));
require('internal/lazy')(exports, { promises: () => require('node:timers/promises') });
