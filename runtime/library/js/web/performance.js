// <https://w3c.github.io/hr-time/>, <https://w3c.github.io/user-timing/>

const { now, timeOrigin } = require('native:util');
const { EventTarget } = require('web/events');
const { INTERNAL, coded, expose, internalOnly, required } = require('web/idl');

const check = () => require('internal/validate');
const FIELDS = ['name', 'entryType', 'startTime', 'duration', 'detail'];
const copyOf = (detail) => (detail === undefined || detail === null ? null : structuredClone(detail));

class PerformanceEntry {
  #fields;

  constructor(token = undefined, fields = undefined) {
    internalOnly(token);
    this.#fields = fields;
  }

  get name() {
    return this.#fields.name;
  }
  get entryType() {
    return this.#fields.entryType;
  }
  get startTime() {
    return this.#fields.startTime;
  }
  get duration() {
    return this.#fields.duration;
  }
  get detail() {
    return this.#fields.detail;
  }
  toJSON() {
    return { ...this.#fields };
  }
}
expose(PerformanceEntry, FIELDS);

function timestamp(time, name) {
  check().validateNumber(time, name);
  if (time < 0) throw coded('ERR_PERFORMANCE_INVALID_TIMESTAMP', `${time} is not a valid timestamp`);
  return time;
}

class PerformanceMark extends PerformanceEntry {
  constructor(name, options = undefined) {
    required(arguments.length, 'name');
    const startTime = timestamp(options?.startTime ?? now(), 'startTime');
    super(INTERNAL, {
      name: `${name}`,
      entryType: 'mark',
      startTime,
      duration: 0,
      detail: copyOf(options?.detail),
    });
  }
}
expose(PerformanceMark);

class PerformanceMeasure extends PerformanceEntry {}
expose(PerformanceMeasure);

/** Marks and measures by type and then by name, until they are cleared. */
const timeline = { mark: new Map(), measure: new Map() };
/** For each observer, the types that it wants and the function that takes an entry. */
const observers = new Map();

function record(entry) {
  timeline[entry.entryType]?.getOrInsertComputed(entry.name, () => []).push(entry);
  for (const { types, take } of observers.values()) if (types.has(entry.entryType)) take(entry);
  return entry;
}

function timeOf(mark, name) {
  if (typeof mark === 'number') return timestamp(mark, name);
  const entry = timeline.mark.get(`${mark}`)?.at(-1);
  if (!entry) throw new DOMException(`The "${mark}" performance mark has not been set`, 'SyntaxError');
  return entry.startTime;
}

function clear(type, name) {
  if (name === undefined) timeline[type].clear();
  else timeline[type].delete(`${name}`);
}

/** The three `getEntries` methods over what `all` gives. */
function queries(all) {
  const getEntries = () => all().toSorted((left, right) => left.startTime - right.startTime);
  const getEntriesByType = (type) => getEntries().filter((entry) => entry.entryType === `${type}`);
  const getEntriesByName = (name, type) =>
    (type === undefined ? getEntries() : getEntriesByType(type)).filter((entry) => entry.name === `${name}`);
  return { getEntries, getEntriesByName, getEntriesByType };
}

class Performance extends EventTarget {
  constructor(token = undefined) {
    internalOnly(token);
    super();
  }

  get timeOrigin() {
    return timeOrigin;
  }
  now() {
    return now();
  }
  toJSON() {
    return { timeOrigin };
  }
  mark(...args) {
    return record(new PerformanceMark(...args));
  }
  clearMarks(name = undefined) {
    clear('mark', name);
  }
  clearMeasures(name = undefined) {
    clear('measure', name);
  }

  measure(name, startOrOptions = undefined, endMark = undefined) {
    required(arguments.length, 'name');
    const options = typeof startOrOptions === 'object' ? (startOrOptions ?? {}) : { start: startOrOptions };
    const { start, end = endMark, duration } = options;
    if (start !== undefined && end !== undefined && duration !== undefined) {
      throw coded('ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', 'Give at most two of start, end and duration');
    }
    const given = (mark, field) => (mark === undefined ? undefined : timeOf(mark, field));
    const [from, length] = [given(start, 'start'), given(duration, 'duration')];
    const to = given(end, 'end') ?? (from !== undefined && length !== undefined ? from + length : now());
    const startTime = from ?? (length === undefined ? 0 : to - length);
    const fields = { name: `${name}`, entryType: 'measure', startTime, duration: to - startTime };
    return record(new PerformanceMeasure(INTERNAL, { ...fields, detail: copyOf(options.detail) }));
  }

  timerify(action) {
    check().validateFunction(action, 'fn');
    return function timerified(...args) {
      const startTime = now();
      const done = () => {
        const fields = { name: action.name, entryType: 'function', startTime, duration: now() - startTime };
        record(new PerformanceEntry(INTERNAL, { ...fields, detail: args }));
      };
      const result = new.target ? new action(...args) : action.apply(this, args);
      if (!new.target && typeof result?.finally === 'function') return result.finally(done);
      done();
      return result;
    };
  }
}
expose(Performance, ['timeOrigin']);
const recorded = () => [...timeline.mark.values(), ...timeline.measure.values()].flat();
Object.assign(Performance.prototype, queries(recorded));

class PerformanceObserver {
  static supportedEntryTypes = Object.freeze(['function', 'mark', 'measure']);
  #callback;
  #entries = [];

  constructor(callback) {
    check().validateFunction(callback, 'callback');
    this.#callback = callback;
  }

  #take = (entry) => {
    if (this.#entries.push(entry) > 1) return;
    require('internal/timers').setImmediate(() => {
      const entries = this.takeRecords();
      if (entries.length > 0)
        this.#callback(
          queries(() => entries),
          this,
        );
    });
  };

  observe({ entryTypes, type, buffered } = {}) {
    if (entryTypes === undefined && type === undefined) {
      throw require('internal/errors').ERR_MISSING_ARGS('options.entryTypes', 'options.type');
    }
    if (entryTypes !== undefined) check().validateArray(entryTypes, 'options.entryTypes');
    const types = new Set(entryTypes ?? [...(observers.get(this)?.types ?? []), type]);
    observers.set(this, { types, take: this.#take });
    if (buffered)
      recorded()
        .filter((entry) => entry.entryType === type)
        .forEach(this.#take);
  }

  disconnect() {
    observers.delete(this);
    this.takeRecords();
  }

  takeRecords() {
    return this.#entries.splice(0);
  }
}
expose(PerformanceObserver);

const performance = new Performance(INTERNAL);
module.exports = {
  Performance,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  performance,
};
