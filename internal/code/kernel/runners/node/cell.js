// Runs one cell at a time.

const vm = require('node:vm');
const { write } = require('./channel.js');
const { restore } = require('./globals.js');
const origin = require('./origin.js');
const { cancelTimers, settle } = require('./pending.js');
const { Rewrite } = require('./rewrite.js');
const { explain, show } = require('./show.js');

/** Changes when a cell fails, so that what it awaited never goes on. */
let epoch = 0;
/** @type {((error: unknown) => void) | undefined} */
let abandon;

/** What a rewritten cell calls. */
const helpers = {
  /** @type {(fn: object, value: string) => object} */
  name: (fn, value) => Object.defineProperty(fn, 'name', { value }),
  /** @type {(awaited: unknown) => Promise<unknown>} */
  resume(awaited) {
    const began = epoch;
    return Promise.resolve(awaited).finally(() => began !== epoch && new Promise(() => {}));
  },
  /** @type {() => unknown} */
  cell: () => undefined,
};
Object.defineProperty(globalThis, '$agora', { value: helpers });

// biome-ignore lint/security/noGlobalEval: running code is the job, and unlike a vm.Script, eval can use import()
const evaluate = eval;
const entry = new vm.Script('$agora.cell()');

/**
 * Makes a global assignable, as some of Node.js's own are not.
 * @param {string} name
 */
function declare(name) {
  const existing = Object.getOwnPropertyDescriptor(globalThis, name);
  if (!existing?.writable)
    Object.defineProperty(globalThis, name, { value: existing?.get?.call(globalThis), writable: true, configurable: true });
}

/**
 * @param {string} code
 * @returns {Promise<unknown>}
 */
function run(code) {
  const rewrite = new Rewrite(code);
  helpers.cell = evaluate(`${rewrite}\n//# sourceURL=cell-${origin.next()}`);
  rewrite.names.forEach(declare);
  restore();
  const began = epoch;
  return new Promise((resolve, reject) => {
    abandon = reject;
    origin
      .inLatest(() => entry.runInThisContext({ breakOnSigint: true }))
      .then((/** @type {unknown} */ value) => settle(() => began === epoch).then(() => value))
      .then(resolve, reject);
  });
}

/**
 * @param {string} code
 * @returns {Promise<{value: string} | {error: string}>}
 */
async function attempt(code) {
  try {
    const value = show(await run(code));
    if (cancelTimers()) write(Buffer.from('[timers that were still pending are cancelled: await what must finish]\n'));
    return { value };
  } catch (error) {
    cancelTimers();
    epoch++;
    return { error: explain(error) };
  } finally {
    abandon = undefined;
  }
}

function interrupt() {
  abandon?.(new Error('interrupted'));
}

/** @param {unknown} error */
function uncaught(error) {
  if (abandon && (origin.isLatest() || !origin.isCell())) abandon(error);
  else write(Buffer.from(`${explain(error)}\n`));
}

module.exports = { attempt, interrupt, uncaught };
