exports.seen = Object.keys(require("./left.cjs")).join();
