const web = require('web/performance');
const check = require('internal/validate');

/** Counts samples in buckets of three significant digits, so that its memory is bounded. */
class Histogram {
  #buckets = new Map();
  #sum = 0;
  #squares = 0;
  #lastTime;
  count = 0;
  min = 2 ** 63;
  max = 0;
  exceeds = 0;

  get mean() {
    return this.#sum / this.count;
  }

  get stddev() {
    return Math.sqrt(Math.max(this.#squares / this.count - this.mean ** 2, 0));
  }

  record(sample) {
    const value = typeof sample === 'bigint' ? Number(sample) : sample;
    check.validateInteger(value, 'val', 1);
    const bucket = Number(value.toPrecision(3));
    this.#buckets.set(bucket, (this.#buckets.get(bucket) ?? 0) + 1);
    this.#sum += value;
    this.#squares += value ** 2;
    Object.assign(this, {
      count: this.count + 1,
      min: Math.min(this.min, value),
      max: Math.max(this.max, value),
    });
  }

  /** Records the nanoseconds since the previous call. */
  recordDelta() {
    const time = web.performance.now();
    if (this.#lastTime !== undefined) this.record(Math.max(Math.round((time - this.#lastTime) * 1e6), 1));
    this.#lastTime = time;
  }

  percentile(percent) {
    check.validateNumber(percent, 'percentile');
    if (!(percent > 0 && percent <= 100)) check.outOfRange('percentile', '> 0 && <= 100', percent);
    let wanted = Math.max(Math.round((percent / 100) * this.count), 1);
    const sorted = [...this.#buckets].sort(([left], [right]) => left - right);
    return sorted.find(([, count]) => (wanted -= count) <= 0)?.[0] ?? 0;
  }

  reset() {
    this.#buckets.clear();
    [this.#sum, this.#squares, this.#lastTime] = [0, 0, undefined];
    Object.assign(this, { count: 0, min: 2 ** 63, max: 0 });
  }
}

function monitorEventLoopDelay({ resolution = 10 } = {}) {
  check.validateInteger(resolution, 'options.resolution', 1);
  const { setInterval, clearInterval } = require('internal/timers');
  const histogram = new Histogram();
  let timer;
  return Object.assign(histogram, {
    enable() {
      if (timer) return false;
      timer = setInterval(() => histogram.recordDelta(), resolution).unref();
      return true;
    },
    disable() {
      const wasEnabled = Boolean(timer);
      timer = clearInterval(timer);
      return wasEnabled;
    },
  });
}

module.exports = {
  ...web,
  createHistogram: () => new Histogram(),
  monitorEventLoopDelay,
  timerify: web.performance.timerify,
};
