// What a cell has besides Node.js, and in place of parts of it.

const fs = require('node:fs');
const util = require('node:util');
const { ToolError, call, send, write } = require('./channel.js');
const origin = require('./origin.js');

const { readFileSync } = fs;

const IMAGE_SIGNATURES = { '\x89PNG': 'image/png', '\xff\xd8\xff': 'image/jpeg', GIF8: 'image/gif' };

/** @type {(name: string, args: unknown) => unknown} */
const act = (name, args) => {
  if (!origin.isLatest()) throw new ToolError(`tool.${name} cannot be called from what an earlier cell has left running`);
  return call(name, args);
};

const tool = {
  offers: () => call('offers'),
  goals: () => call('goals'),
  money: () => call('money'),
  /** @type {(topic: string | object, more?: string | object) => unknown} */
  query: (topic, more) =>
    act('query', { ...(typeof topic === 'string' ? { topic } : topic), ...(typeof more === 'string' ? { seller: more } : more) }),
  /** @param {unknown} actions */
  submit_plan: (actions) => void act('submit_plan', actions),
};

/** @param {unknown[]} values */
function display(...values) {
  for (const value of values) {
    send({ display: util.types.isUint8Array(value) ? image(Buffer.from(value)) : { type: 'application/json', data: value ?? null } });
  }
}

/**
 * @param {Buffer} bytes
 * @returns {{type: string, data: string}}
 */
function image(bytes) {
  const found = Object.entries(IMAGE_SIGNATURES).find(([signature]) => bytes.toString('latin1', 0, 4).startsWith(signature));
  if (!found) throw new TypeError('display() takes bytes only if they are a PNG, JPEG or GIF image');
  return { type: found[1], data: bytes.toString('base64') };
}

/** @returns {never} */
function noInput() {
  throw new Error('there is no input: a cell has nobody to ask');
}

/** @type {import('node:stream').Writable | undefined} */
let output;

/**
 * Keeps the order of output and messages, and queues nothing.
 * @returns {import('node:stream').Writable}
 */
function outputStream() {
  output ??= new (require('node:stream').Writable)({
    write(data, _encoding, done) {
      write(data);
      done();
    },
  });
  return output;
}

function furnish() {
  Object.assign(globalThis, { input: noInput, prompt: noInput });
  // A cell is the main module, as a script would be.
  Object.defineProperty(Reflect.get(globalThis, 'require'), 'main', { get: () => Reflect.get(globalThis, 'module') });
  for (const [name, get] of Object.entries({ stdin: noInput, stdout: outputStream, stderr: outputStream })) {
    Object.defineProperty(process, name, { get, enumerable: name !== 'stdin' });
  }
  process.exit = (code) => {
    throw new Error(`the code called exit(${code ?? ''}), which counts as failing: remove that`);
  };
  Object.assign(globalThis, { exit: process.exit });
  /** @type {(path: any, options: any) => any} */
  fs.readFileSync = (path, options) => (path === 0 || path === '/dev/stdin' ? noInput() : readFileSync(path, options));
}

/** The last cell may have given these names another meaning. */
function restore() {
  Object.assign(globalThis, { tool, display, ToolError });
}

module.exports = { furnish, restore };
