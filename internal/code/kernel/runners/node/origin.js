// Tells which cell the running code was set off by.

const { AsyncLocalStorage } = require('node:async_hooks');

/** @type {AsyncLocalStorage<number>} */
const storage = new AsyncLocalStorage();
let cells = 0;

module.exports = {
  /** Returns the number of a new cell. */
  next: () => ++cells,
  /** @type {<T>(work: () => T) => T} */
  inLatest: (work) => storage.run(cells, work),
  isCell: () => storage.getStore() !== undefined,
  isLatest: () => storage.getStore() === cells,
};
