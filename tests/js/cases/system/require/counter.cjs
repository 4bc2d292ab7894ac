globalThis.runs = (globalThis.runs ?? 0) + 1;
module.exports = { runs, hasParent: Boolean(module.parent), isMain: require.main === module };
