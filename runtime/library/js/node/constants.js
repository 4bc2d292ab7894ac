const { errno, signals } = require('node:os').constants;

module.exports = { ...errno, ...signals, ...require('internal/fs/constants') };
