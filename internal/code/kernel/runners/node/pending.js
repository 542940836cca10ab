// What a cell has begun and not awaited.

const { createHook } = require('node:async_hooks');
const origin = require('./origin.js');

const SETTLING_SECONDS = 2;

/** @typedef {NodeJS.Timeout & {_destroyed: boolean, _repeat: number | null}} Timer */

/**
 * The timers that the running cell has set.
 * @type {Set<Timer>}
 */
const timers = new Set();
createHook({
  init(_id, type, _trigger, resource) {
    if (type === 'Timeout' && origin.isCell()) timers.add(/** @type {Timer} */ (resource));
  },
}).enable();

/** @returns {Timer[]} */
function liveTimers() {
  for (const timer of timers) if (timer._destroyed) timers.delete(timer);
  return [...timers].filter((timer) => timer.hasRef());
}

/** @type {() => Promise<void>} */
const turn = () => new Promise((resolve) => setImmediate(resolve));

/**
 * Waits a while for it, as Node.js would before it exits.
 * @param {() => boolean} wanted
 */
async function settle(wanted) {
  const busy = () =>
    liveTimers().some((timer) => !timer._repeat) || process.getActiveResourcesInfo().some((kind) => /Req|Process/.test(kind));
  await turn();
  for (const until = process.uptime() + SETTLING_SECONDS; wanted() && busy() && process.uptime() < until; ) {
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
}

/** @returns {boolean} whether there were any */
function cancelTimers() {
  const left = liveTimers();
  for (const timer of left) clearTimeout(timer);
  timers.clear();
  return left.length > 0;
}

module.exports = { cancelTimers, settle, turn };
