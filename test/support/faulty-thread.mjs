// Preloaded into a tap, it gives the logging thread the fault that TAP_FAULT names.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import files from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread } from 'node:worker_threads';

const FAULTS = {
  slow: () => sleep(100),
  /** Until the project has a file named `wake`. */
  async stalled(log) {
    while (!existsSync(log.replace(/\.mcp-inspector.*/, 'wake'))) await sleep(20);
  },
  throws: () => new Promise(() => setImmediate(() => assert.fail('Out of luck'))),
  exits: () => process.exit(0),
};

for (const name of isMainThread ? [] : ['open', 'appendFile']) {
  const real = files[name];
  files[name] = async (path, ...rest) => {
    if (String(path).endsWith('.jsonl')) await FAULTS[process.env.TAP_FAULT](path);
    return real(path, ...rest);
  };
}
syncBuiltinESMExports();
