import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { burst, tally } from '../../test/support/burst.mjs';
import { CLI, EVERYTHING, inRepo } from '../../test/support/cli.mjs';
import { INSTANT_SERVER } from '../../test/support/servers/instant.mjs';
import { againstBase, atMost, count, inTurns, megabytes, repeat } from '../support/figures.mjs';

const LOADS = [
  { label: '10 bytes', message: 'x'.repeat(10), calls: 1000 },
  { label: '100 kB', message: 'x'.repeat(100_000), calls: 50 },
];

const BURSTS = [
  { label: '10 bytes', size: 10, calls: 400_000 },
  { label: '100 kB', size: 100_000, calls: 4000 },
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
async function checkLog(root, calls) {
  const { completed } = await tally(root);
  if (completed !== calls) throw new Error(`tap logged ${completed} of ${calls} replies.`);
}

/** The tap's peak resident memory in MB, its logging thread included, as it reports it at exit. */
async function peakOfBurst(scope, { size, calls }) {
  const root = scope.folder();
  const preload = ['--import', import.meta.resolve('../support/report-peak.mjs')];
  const args = [...preload, CLI, 'tap', '--root', root, '--', process.execPath, INSTANT_SERVER];
  const tap = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit', 'pipe'] });
  scope.after(() => tap.kill());
  const kilobytes = text(tap.stdio[3]);
  await burst(tap, calls, { input: { size } });
  tap.stdin.end();
  const peak = (Number(await kilobytes) * 1024) / 1e6;
  await checkLog(root, calls);
  return peak;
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
  await checkLog(root, (runs + 1) * LOADS.reduce((sum, { calls }) => sum + calls, 0));
  for (const load of BURSTS) {
    const label = `\`tap\`'s peak memory over ${count(load.calls)} calls of ${load.label}`;
    rows.push(atMost(label, await peakOfBurst(scope, load), 250, megabytes));
  }
  return rows;
}
