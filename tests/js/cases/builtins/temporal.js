const { Duration, Instant, PlainDate, PlainDateTime, PlainMonthDay, PlainTime, PlainYearMonth, ZonedDateTime } = Temporal;

function show(...computations) {
  console.log(computations.map((compute) => {
    try {
      return String(compute());
    } catch (error) {
      return error.name;
    }
  }).join(" | "));
}

// Month ends are constrained unless that is refused.
const date = new PlainDate(2024, 1, 31);
show(() => date.add({ months: 1 }), () => date.add("P1M", { overflow: "reject" }), () => date.until("2025-03-01", { largestUnit: "years" }));
show(() => PlainMonthDay.from("02-29").toPlainDate({ year: 2023 }), () => PlainYearMonth.from(date).add({ months: 1 }).daysInMonth);

// Fields beyond any native integer.
show(() => date.with({ day: 257, month: 1e20 }), () => date.with({ year: 2 ** 32 + 2000 }), () => new PlainDate(2024, 257, 1));
show(() => PlainTime.from({ hour: -1, minute: 300 }), () => PlainTime.from({ hour: -1 }, { overflow: "reject" }), () => new PlainTime(256));
show(() => new Duration(2 ** 32), () => Duration.from({ nanoseconds: 1e300 }), () => new Instant(2n ** 128n), () => Duration.from({ days: 0.5 }));

// A day on which the clocks go forward.
const night = ZonedDateTime.from("2024-03-31T00:30[Europe/Berlin]");
show(() => night.hoursInDay, () => night.add({ hours: 24 }), () => night.add({ days: 1 }), () => night.getTimeZoneTransition("next"));
show(() => night.with({ hour: 2 }), () => night.with({ hour: 2 }, { disambiguation: "reject" }), () => night.withTimeZone("asia/kolkata"));
show(() => Duration.from({ days: 1 }).total({ unit: "hours", relativeTo: night }), () => Duration.from("PT130M").round({ largestUnit: "hours" }));

// Calendars.
const hebrew = PlainDate.from("2024-03-01").withCalendar("hebrew");
show(() => hebrew.year, () => hebrew.monthCode, () => hebrew.add({ years: 1 }), () => hebrew.until(date), () => date.withCalendar("japanese").era);
show(() => PlainMonthDay.from("1972-05-01[u-ca=gregory]").toPlainDate({ year: 5, era: "bce", eraYear: 5 }));

// Counting months is limited in the calendars where it is slow.
const [early, late] = [-200000, 200000].map((year) => new PlainDate(year, 6, 1, "chinese"));
show(() => early.until(late, { largestUnit: "months" }), () => Duration.from({ days: 1e8 }).total({ unit: "months", relativeTo: early }));
show(() => early.until(late), () => date.withCalendar("chinese").until(new PlainDate(2034, 1, 31, "chinese"), { smallestUnit: "months" }));

// Instants and Date.
const instant = new Date(1e12 + 999).toTemporalInstant();
show(() => instant, () => instant.epochNanoseconds, () => instant.round("second"), () => new Date(NaN).toTemporalInstant(), () => instant < instant);
show(() => JSON.stringify([instant, date]), () => Instant.compare(Temporal.Now.instant(), instant));

// Fields, then options, are read in alphabetical order.
const reads = [];
const observed = (object) => new Proxy(object, { get: (target, key) => (reads.push(key), target[key]) });
show(() => PlainDateTime.from(observed({ year: 2024, month: 2, day: 30, hour: 5 }), observed({})), () => reads);

class Holiday extends PlainDate {}
show(() => new Holiday(2024, 12, 25) instanceof Holiday, () => new Holiday(2024, 12, 25).add("P1D") instanceof Holiday, () => PlainDate(1, 1, 1));
