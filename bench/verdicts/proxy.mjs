// Stands between the product and a stdio server. It journals what passes, and puts the bugs in.
import { spawn } from 'node:child_process';
import { appendFileSync, cpSync } from 'node:fs';
import { createInterface } from 'node:readline';

export const callKey = ({ tool, input }) => `${tool} ${JSON.stringify(input ?? {})}`;

function excerpts(before, after) {
  let at = 0;
  while (at < before.length && before[at] === after[at]) at++;
  return [before, after].map((text) => text.slice(Math.max(0, at - 40), at + 60));
}

/** Runs the command on the command line. `bugs` is by `callKey`. `fixture` is for a project with no policy to copy it. */
export async function proxy({ journal, bugs, fixture, startsInRunFolder }) {
  const note = (event, rest) =>
    appendFileSync(journal, `${JSON.stringify({ event, pid: process.pid, time: Date.now(), ...rest })}\n`);
  note('start');
  const run = process.env.MCP_INSPECTOR_RUN_DIR;
  if (fixture) cpSync(fixture, run, { recursive: true });
  const [command, ...args] = process.argv.slice(2);
  const server = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'], cwd: startsInRunFolder ? run : undefined });
  process.on('SIGTERM', () => server.kill());
  process.on('exit', () => note('exit'));
  server.on('close', (code) => process.stdout.write('', () => process.exit(code ?? 1)));
  // A server that has exited is reported by its exit code.
  server.stdin.on('error', () => {});

  const modules = Object.keys(bugs).length ? [import('./bugs/apply.mjs'), import('./bugs/tokens.mjs')] : [];
  const [apply, tokens] = await Promise.all(modules);
  const pending = new Map();
  let calls = 0;
  createInterface(process.stdin)
    .on('close', () => server.stdin.end())
    .on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      if (method === 'tools/call') {
        pending.set(id, callKey({ tool: params.name, input: params.arguments }));
        note('call', { key: pending.get(id), tool: params.name, earlierCalls: calls++ });
      }
      server.stdin.write(`${line}\n`);
    });
  createInterface(server.stdout).on('line', (line) => {
    const { id, method } = pending.size && line.startsWith('{') ? JSON.parse(line) : {};
    const key = !method && pending.get(id);
    const bugged = bugs[key] && apply.applyBug(line, bugs[key], tokens.tokenizer({ project: process.cwd(), run }));
    if (key) {
      pending.delete(id);
      note('answer', { key, edit: bugged && bugged !== line ? excerpts(line, bugged) : undefined });
    }
    process.stdout.write(`${bugged ?? line}\n`);
  });
}
