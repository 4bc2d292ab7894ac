exports.early = true;
exports.seen = require("./right.cjs").seen;
exports.late = true;
