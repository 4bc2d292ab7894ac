let count = 0;
module.exports = () => ++count;
module.exports.start = count;
