import { list, on, sized, timestamps } from "../data.mjs";

const isoStrings = (n) => timestamps(n).map((time) => new Date(time).toISOString());
const plainDates = (n) => isoStrings(n).map((text) => Temporal.PlainDate.from(text.slice(0, 10)));

export default {
  "parse and print": sized(20, on(isoStrings, (items) => items.map((text) => Temporal.Instant.from(text).toString()))),
  "add": sized(20, on(plainDates, (items) => items.map((date) => date.add({ months: 1, days: 3 }).day))),
  "until": sized(20, on(plainDates, (items) => items.map((date) => items[0].until(date, { largestUnit: "year" }).months))),
  "compare": sized(10, on(plainDates, (items) => items.toSorted(Temporal.PlainDate.compare))),
  "time zones": sized(10, on(timestamps, (items) =>
    items.map((time) => Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO("Europe/Paris").hour))),
  "durations": sized(20, (n) => () => list(n, (seconds) => Temporal.Duration.from({ seconds }).round({ largestUnit: "hour" }).minutes)),
};
