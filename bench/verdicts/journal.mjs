// Reads what the proxies of one project have noted.
import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** Longer than the pause between two control runs, also on a busy machine. */
const QUIET_MS = 8000;
/** A process that has been starting or answering for this long is idle, or was killed. */
const STALLED_MS = { start: 20_000, call: 90_000 };

export class Journal {
  constructor(path) {
    this.path = path;
    writeFileSync(path, '');
  }

  entries() {
    const lines = readFileSync(this.path, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line));
  }

  /** Waits until the product has stopped starting and calling the server. */
  async quiet() {
    const since = Date.now();
    const isBusy = ({ event, time }) =>
      Date.now() - Math.max(since, time) < QUIET_MS || Date.now() - time < STALLED_MS[event];
    const lastOfEachProcess = () => [...new Map(this.entries().map((entry) => [entry.pid, entry])).values()];
    while (lastOfEachProcess().some(isBusy)) await sleep(500);
  }
}
