import * as counter from './counter.mjs';

export const readLate = () => counter.late;
