export * from "./counter.cjs";
