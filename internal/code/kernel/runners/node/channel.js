// The server writes to standard input and reads standard output. docs/reference/tools.md describes the protocol.

const { readSync, writeSync } = require('node:fs');
const util = require('node:util');

const CHUNK = 4000; // so that a write is atomic, and no other process's output lands inside it
const MARK = process.env.AGORA_MARK;
delete process.env.AGORA_MARK;

// A cell gets another.
const exit = process.exit.bind(process);

class ToolError extends Error {
  name = 'ToolError';
}

const incoming = Buffer.allocUnsafe(1 << 16);
let unread = Buffer.alloc(0);
let calls = 0;

/**
 * Repeats a read or write that a signal or a full pipe has put off.
 * @param {() => number} transfer
 * @returns {number}
 */
function persist(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (!['EAGAIN', 'EINTR'].includes(/** @type {NodeJS.ErrnoException} */ (error).code ?? '')) return process.abort();
    }
  }
}

/** @returns {string} */
function readLine() {
  for (;;) {
    const end = unread.indexOf('\n');
    if (end >= 0) {
      const line = unread.toString('utf8', 0, end);
      unread = unread.subarray(end + 1);
      return line;
    }
    const size = persist(() => readSync(0, incoming));
    if (size === 0) exit(0);
    unread = Buffer.concat([unread, incoming.subarray(0, size)]);
  }
}

/**
 * Skips what an interrupted call has left unread.
 * @param {string} key
 * @returns {Record<string, any>}
 */
function receive(key) {
  for (;;) {
    const line = readLine();
    try {
      const message = line && JSON.parse(line);
      if (message && key in message) return message;
    } catch {
      // It is the rest of a line.
    }
  }
}

/** @param {Uint8Array} data */
function write(data) {
  for (let done = 0; done < data.length; ) done += persist(() => writeSync(1, data, done));
}

/** @param {object} message */
function send(message) {
  const data = Buffer.from(JSON.stringify(message, plain));
  for (let start = 0; start < data.length; start += CHUNK) {
    const flags = Number(start === 0) + 2 * Number(start + CHUNK >= data.length);
    write(Buffer.concat([Buffer.from(`${MARK}${flags}`), data.subarray(start, start + CHUNK), Buffer.from('\n')]));
  }
}

/**
 * @param {string} _key
 * @param {unknown} value
 * @returns {unknown}
 */
function plain(_key, value) {
  if (typeof value === 'bigint') return String(value);
  if (util.types.isSet(value)) return [...value];
  return util.types.isMap(value) ? Object.fromEntries(value) : value;
}

/**
 * @param {string} name
 * @param {unknown} [args]
 * @returns {unknown}
 */
function call(name, args) {
  send({ call: name, id: ++calls, arguments: args });
  let reply;
  do reply = receive('replyTo');
  while (reply.replyTo !== calls);
  if ('error' in reply) throw new ToolError(reply.error);
  return reply.result;
}

module.exports = { ToolError, call, receive, send, write };
