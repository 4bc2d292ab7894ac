import { list, on, sized, timestamps } from "../data.mjs";

const dates = (n) => timestamps(n).map((time) => new Date(time));
const isoStrings = (n) => dates(n).map((date) => date.toISOString());

export default {
  "Date.now and performance.now": (n) => () => list(n, () => Date.now() + performance.now()).length,
  "Date from fields": (n) => () => list(n, (index) => new Date(2024, index % 12, 1 + (index % 28), 12).getTime()),
  "Date getters": on(timestamps, (items) => items.map((time) => {
    const date = new Date(time);
    return date.getFullYear() + date.getMonth() + date.getDate() + date.getHours() + date.getUTCDay();
  })),
  "Date setters": on(timestamps, (items) => items.map((time) => {
    const date = new Date(time);
    date.setDate(date.getDate() + 30);
    return date.setHours(0, 0, 0, 0);
  })),
  "Date toISOString": sized(50, on(dates, (items) => items.map((date) => date.toISOString()))),
  "Date toUTCString": sized(50, on(dates, (items) => items.map((date) => date.toUTCString()))),
  "Date parse": on(isoStrings, (items) => items.map((text) => Date.parse(text))),
  "Date sort": sized(50, on(dates, (items) => items.toSorted((a, b) => a - b))),
};
