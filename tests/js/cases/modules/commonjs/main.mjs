import counter, { start } from "./counter.cjs";
import * as namespace from "./counter.cjs";
import report from "./user.cjs";
import { start as relayed } from "./relay.mjs";
console.log(typeof counter, counter(), start, relayed, namespace.default === counter);
console.log(report.join("\n"));
