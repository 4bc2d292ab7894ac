function show(...computations) {
  console.log(computations.map((compute) => {
    try {
      return String(compute());
    } catch (error) {
      return error.name;
    }
  }).join(" | "));
}
const parts = (list) => list.map((part) => Object.values(part).join(":")).join(" ");

// Locales.
show(
  () => Intl.getCanonicalLocales(["EN-us", "iw", "en-US", "de-u-kn-true-co-phonebk"]),
  () => Intl.getCanonicalLocales("en_US"),
  () => new Intl.Locale("zh-TW").maximize(),
  () => new Intl.Locale("fr", { region: "ca", hourCycle: "h12" }),
  () => Intl.NumberFormat.supportedLocalesOf(["zxx", "de-CH", "sr-Thai"]),
  () => new Intl.Collator("de-u-co-phonebk-ca-roc").resolvedOptions().locale,
);

// Text.
const sorted = (...args) => ["z", "ä", "a10", "a9", "B"].sort(new Intl.Collator(...args).compare);
show(() => sorted("de"), () => sorted("sv", { numeric: true }), () => "a".localeCompare("Á", "en", { sensitivity: "base" }));
show(() => "iı".toLocaleUpperCase("tr"), () => escape("I\ud800I".toLocaleLowerCase("tr")));
const segments = (text, granularity) => Array.from(new Intl.Segmenter("en", { granularity }).segment(text), (it) => it.segment);
show(() => segments("e\u0301🇫🇷!", "grapheme"), () => segments("It's 3.5 km.", "word").join("/"), () => segments("Yes. No?", "sentence"));
show(
  () => new Intl.ListFormat("en").format(["a", "", "c"]),
  () => new Intl.ListFormat("es").format(["agua", "hielo"]),
  () => new Intl.ListFormat("en").format([1]),
  () => new Intl.DisplayNames("fr", { type: "region" }).of("DE"),
  () => new Intl.DisplayNames("en", { type: "language" }).of("en-GB"),
);

// Numbers.
const number = (value, options, locale = "en") => () => value.toLocaleString(locale, options);
show(number(1234567.891), number(1234567.891, {}, "en-IN"), number(-0.256, { style: "percent" }, "de"), number(10n ** 25n + 1n));
show(number(1234, {}, "es"), number(1234, { useGrouping: true }, "es"), number(12, { numberingSystem: "deva" }));
show(
  number(-5, { style: "currency", currency: "usd", currencySign: "accounting" }),
  number(1234.5, { style: "currency", currency: "JPY" }),
  number(1, { style: "currency", currency: "EUR", currencyDisplay: "name" }),
  number(1, { style: "currency" }),
  number(2, { style: "unit", unit: "liter", unitDisplay: "long" }, "fr"),
  number(50, { style: "unit", unit: "kilometer-per-hour" }),
);
show(number(999999, { notation: "compact" }), number(0.00123, { notation: "engineering" }), number(9.9999, { notation: "scientific" }));
show(
  number(2.5, { maximumFractionDigits: 0, roundingMode: "halfEven" }),
  number(1.13, { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 25 }),
  number(99.96, { minimumSignificantDigits: 3, maximumSignificantDigits: 3 }),
  number(-0.0001, { signDisplay: "exceptZero" }),
  () => new Intl.NumberFormat("en").format("9007199254740993.25"),
  () => new Intl.NumberFormat("en").formatRange(3, 5),
);
show(() => parts(new Intl.NumberFormat("en", { style: "currency", currency: "EUR" }).formatToParts(-1234.5)));
show(() => [1, 2, 3, 11, 22].map((n) => new Intl.PluralRules("en", { type: "ordinal" }).select(n)), () => [1234.5, 6].toLocaleString("de"));

// Dates and times.
const time = Date.UTC(2024, 0, 15, 15, 4, 9, 123);
const formatter = (options, locale = "en-US") => new Intl.DateTimeFormat(locale, { timeZone: "America/New_York", ...options });
const date = (...args) => () => formatter(...args).format(time);
show(date({}), date({}, "en-GB"), date({ dateStyle: "full", timeStyle: "long" }), date({ month: "short", day: "numeric" }, "de"));
show(date({ minute: "2-digit", second: "2-digit", fractionalSecondDigits: 2 }), date({ hour: "numeric", timeZone: "+05:30" }));
show(date({ calendar: "japanese", year: "numeric", era: "long" }), date({ timeZone: "Mars/Olympus" }), date({ dateStyle: "long", day: "numeric" }));
show(() => new Date(time).toLocaleString("en-US", { timeZone: "Asia/Tokyo" }), () => new Date(NaN).toLocaleDateString("en"));
show(() => parts(formatter({ dateStyle: "medium" }).formatRangeToParts(time, time + 2e8)));
show(() => formatter({ dateStyle: "short", timeStyle: "medium" }).formatRange(time, time + 5000));
const relative = (...args) => () => new Intl.RelativeTimeFormat("en", { numeric: "auto" }).format(...args);
show(relative(-1, "day"), relative(1500, "years"), relative(1, "century"));
const duration = (style) => () => new Intl.DurationFormat("en", { style }).format({ hours: 1, seconds: 5, milliseconds: 250 });
show(duration("long"), duration("digital"));

// Scaling a string with this many decimals would overflow an exact decimal.
const scientific = new Intl.NumberFormat("en", { notation: "scientific" });
show(...[29000, 32700].map((decimals) => () => scientific.format(`${"1".repeat(301)}.${"1".repeat(decimals)}`)));
