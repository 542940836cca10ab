// Puts a cell's value or error into words.

const util = require('node:util');

const MAX_TEXT = 100_000; // the server keeps less

/** @type {(text: string) => string} */
const clip = (text) => (text.length <= MAX_TEXT ? text : `${text.slice(0, MAX_TEXT / 2)}…${text.slice(-MAX_TEXT / 2)}`);

/** @type {(value: unknown) => string} */
const show = (value) =>
  value === undefined ? '' : clip(util.inspect(value, { depth: 6, maxArrayLength: 1000, maxStringLength: null, breakLength: 120 }));

/**
 * @param {unknown} error
 * @returns {string}
 */
function explain(error) {
  if (!util.types.isNativeError(error)) return clip(`Uncaught ${util.inspect(error)}`);
  const places = [...(error.stack ?? '').matchAll(/^ +at .*\bcell-(\d+):(\d+)/gm)].map(
    ([, cell, line]) => `\n  <cell ${cell}>, line ${line}`,
  );
  return clip(`${error.name}: ${error.message}${places.reverse().join('')}`);
}

module.exports = { explain, show };
