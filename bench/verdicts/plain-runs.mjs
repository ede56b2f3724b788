// The harness's own runs of each call, with neither the product nor the proxy in between.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, realpathSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { tokenizer } from './bugs/tokens.mjs';
import { byProcess } from './servers/calls.mjs';

const RUNS = 3;
const APART_MS = 1100;
const PROCESS_MS = 300_000;

/** Speaks JSON-RPC by hand, since a bug's place is in the answer as the server spelled it. */
async function start(scope, project) {
  const folders = { project: project.root, run: realpathSync(scope.folder()) };
  if (project.fixture) cpSync(project.fixture, folders.run, { recursive: true });
  const { command, env } = project.entry(folders);
  const child = spawn(command[0], command.slice(1), {
    cwd: project.server.startsInRunFolder ? folders.run : folders.project,
    env: { ...process.env, ...env },
    timeout: PROCESS_MS,
  });
  const closed = once(child, 'close');
  scope.after(() => (child.kill(), closed));
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let id = 0;

  async function request(method, params) {
    send({ id: ++id, method, params });
    for (;;) {
      const { value: line, done } = await lines.next();
      if (done) throw new Error(`${project.server.name} ended before it answered ${method}. ${stderr}`);
      if (line.startsWith('{') && JSON.parse(line).id === id) return line;
    }
  }
  const clientInfo = { name: 'verdicts', version: '1.0.0' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  return async ({ tool, input }) => {
    const startedAt = performance.now();
    const answer = await request('tools/call', { name: tool, arguments: input });
    return { answer, durationMs: performance.now() - startedAt, tokenize: tokenizer(folders) };
  };
}

/** Maps each call to its runs. */
export async function plainRuns(scope, project, calls) {
  const runs = new Map(calls.map((call) => [call, []]));
  for (let run = 0; run < RUNS; run++) {
    await sleep(APART_MS);
    for (const group of byProcess(calls)) {
      await scope.within(async (inner) => {
        const send = await start(inner, project);
        for (const call of group) {
          for (const step of call.setup ?? []) await send(step);
          runs.get(call).push(await send(call));
        }
      });
    }
  }
  return runs;
}
