// Runs JavaScript cells for the server. node.go makes one script of these modules.

const { attempt, interrupt, uncaught } = require('./cell.js');
const { receive, send } = require('./channel.js');
const { furnish } = require('./globals.js');
const { turn } = require('./pending.js');

async function main() {
  furnish();
  process.on('SIGINT', interrupt);
  process.on('uncaughtException', uncaught).on('unhandledRejection', uncaught);
  // A cell that awaits what nothing will settle must wait for its time-out.
  setInterval(() => {}, 1 << 30);
  for (send({ done: {} }); ; ) {
    const { code } = receive('code');
    await turn(); // an interrupt that came too late for the last cell is not for this one
    send({ done: await attempt(code) });
  }
}

void main();
