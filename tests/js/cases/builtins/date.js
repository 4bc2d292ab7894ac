// Local times are printed as local fields, so that the output is the same in every time zone.
const local = (date) => [date.getFullYear(), date.getMonth(), date.getDate(), date.getHours(), date.getMinutes(),
  date.getSeconds(), date.getMilliseconds()].join();

for (const text of [
  "2024", "2024-02", "2024-02-30", "2024-13-01", "2024-02-03T04:05Z", "2024-02-03T04:05:06.7891+05:30",
  "2024-02-03T24:00:00Z", "2024-02-03T24:00:01Z", "2024-02-03t04:05:06-0100", "2024-02-03T04Z", "+275760-09-13T00:00:00Z",
  "-000001-01-01T00:00:00Z", "-000000-01-01T00:00:00Z", "0001-01-01", "2024-02-03 04:05:06Z", "2024-02-03 04:05:06.5 +01:00",
  "Sat, 03 Feb 2024 04:05:06 GMT", "Sat Feb 03 2024 04:05:06 GMT+0130 (Some (nested) name)", "3 February 2024 4:05 pm EST",
  "Saturday, 03-Feb-24 04:05:06 GMT", "Feb 3 2024 UTC+2", "Feb 3 2024 10:00 -5", "", "never", "Feb 3 2024 never",
]) console.log(text, "=>", String(new Date(text).toJSON()));

for (const text of [
  "2024-02-03T04:05:06", "2024-2-3", "2024/02/03", "2/3/2024", "2/3/49", "2/3/50", "13/3/2024", "Feb 3", "3 Feb", "Feb 2024",
  "February 3, 2024 12:30 AM", "2024.02.03", "2024-02-03 04:05", "1", "32", "item 7", "item7", "Feb 3 2024 13:00 pm", "2/3/2024, 4:05:06 PM",
]) console.log(text, "=>", local(new Date(text)));

const date = new Date(Date.UTC(2000, 1, 29, 12));
date.setUTCMonth(13, 0);
console.log(date.toISOString(), date.toUTCString(), String(date.getUTCDay()));
console.log(local(new Date(99, 11, 31, 23, 59, 60)), local(new Date(200000, 5, 15, 12)), String(new Date(8.64e15 + 1)));
console.log(new Date(-1).toISOString(), new Date(-1e14).toUTCString(), String(Date.parse(date.toString()) === +date));
