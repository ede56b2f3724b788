import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, EVERYTHING, inRepo } from '../../test/support/cli.mjs';
import { againstBase, inTurns, repeat } from '../support/figures.mjs';

const LOADS = [
  { label: '10 bytes', message: 'x'.repeat(10), calls: 1000 },
  { label: '100 kB', message: 'x'.repeat(100_000), calls: 50 },
];

async function connectThrough(scope, relay) {
  const client = new Client({ name: 'bench', version: '1.0.0' });
  const args = [...relay, process.execPath, EVERYTHING];
  scope.after(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
  return client;
}

async function timePerCall(client, { message, calls }) {
  // The logging of one turn must not slow the next.
  await sleep(200);
  const start = performance.now();
  await repeat(calls, () => client.callTool({ name: 'echo', arguments: { message } }));
  return (performance.now() - start) / calls;
}

/** A tap that dropped calls would look fast. */
function checkLog(root, calls) {
  const folder = join(root, '.mcp-inspector/traffic');
  const log = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
  const replies = log.join('').split('Echo: x').length - 1;
  if (replies !== calls) throw new Error(`tap logged ${replies} of ${calls} replies.`);
}

export async function measure({ scope, runs }) {
  const root = scope.folder();
  const tap = await connectThrough(scope, [CLI, 'tap', '--root', root, '--']);
  const relay = await connectThrough(scope, [inRepo('bench/support/pipe-relay.mjs')]);
  const rows = [];
  for (const load of LOADS) {
    const [tapped, relayed] = await inTurns(runs + 1, [tap, relay], (client) => timePerCall(client, load));
    // The first turn only warms up.
    rows.push(
      againstBase(`\`tap\` against a pipe relay, per call of ${load.label}`, tapped.slice(1), relayed.slice(1), 1.5),
    );
  }
  await tap.close();
  checkLog(root, (runs + 1) * LOADS.reduce((sum, { calls }) => sum + calls, 0));
  return rows;
}
