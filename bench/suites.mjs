// Measures `cover` and `compare` on the tally's real servers. It exits with 1 if a target is missed.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { inRepo } from '../test/support/cli.mjs';
import { Scope } from './support/scope.mjs';
import { ENV, writeFiles } from './verdicts/project.mjs';

const SERVERS = ['memory', 'filesystem', 'git', 'playwright', 'dbhub', 'fetch'];
const OLDER = { memory: '2025.4.25', git: '2.10.5', playwright: '0.0.70' };
const FIXTURE = 'fixtures/data';
const TARGETS = { share: 0.7, seconds: 60 };

const text = { type: 'string' };
const { values } = parseArgs({ options: { servers: text, cache: text, keep: text, only: text } });

function entryOf(server) {
  const run = '${env:MCP_INSPECTOR_RUN_DIR}';
  const { command, env } = server.entry({ project: '${workspaceFolder}', run });
  return { command: command[0], args: command.slice(1), env: { ...ENV, ...env } };
}

function writeProject(root, versions) {
  const [[, server]] = versions;
  const each = (make) => Object.fromEntries(versions.map(([name, version]) => [name, make(version)]));
  writeFiles(root, {
    '.mcp.json': { mcpServers: each(entryOf) },
    '.mcp-inspector/policy.json': {
      version: 1,
      scratch: each(() => (server.writeFixture ? { fixture: FIXTURE } : {})),
    },
    ...server.files,
  });
  mkdirSync(join(root, FIXTURE), { recursive: true });
  server.writeFixture?.(join(root, FIXTURE));
}

function timed(cwd, ...args) {
  const start = performance.now();
  const { stdout, stderr, status } = spawnSync(process.execPath, [inRepo('dist/node/cli.js'), ...args], {
    cwd,
    encoding: 'utf8',
  });
  if (!stdout) throw new Error(`${args[0]} failed: ${stderr}`);
  return { stdout, status, seconds: Math.round((performance.now() - start) / 1000) };
}

function measure(root, name) {
  const before = readdirSync(root);
  const { stdout, seconds } = timed(root, 'cover', '--write', '--json', '--name', name);
  const { tools } = JSON.parse(stdout);
  const covered = tools.filter(({ tests }) => tests).length;
  console.log(`${name}: tests for ${covered} of ${tools.length} tools in ${seconds} s`);
  for (const { tool, reason, findings } of tools) {
    if (reason) console.log(`  ${tool}: ${reason}`);
    for (const { kind, input, message } of findings)
      console.log(`  ${tool}, ${kind}: ${JSON.stringify(input).slice(0, 200)} ${message}`);
  }
  const strays = readdirSync(root).filter((file) => !before.includes(file));
  if (strays.length) throw new Error(`cover left ${strays.join(', ')} in the project.`);
  const result = { covered, tools: tools.length, isMet: seconds <= TARGETS.seconds };
  if (values.only === 'cover') return result;
  const tested = covered ? timed(root, 'test', '--name', name) : { status: 0, stdout: 'No test.' };
  console.log(`  ${tested.stdout.trim().split('\n').at(-1)}`);
  result.isMet &&= tested.status === 0;
  for (const base of [name, ...(OLDER[name] ? ['older'] : [])]) {
    const compared = timed(root, 'compare', '--base', base, '--name', name, '--json', '--markdown', `${base}.md`);
    const { calls, unknown, differences, findings } = JSON.parse(compared.stdout);
    const breaking = findings.filter(({ level }) => level === 'breaking').length;
    const counts = `${differences.length} differences and ${unknown} unknown in ${calls} calls, ${breaking} breaking changes`;
    console.log(`  against ${base === name ? 'itself' : OLDER[name]}: ${counts}, in ${compared.seconds} s`);
    result.isMet &&= (differences.length + breaking === 0) === (base === name);
  }
  return result;
}

const scope = new Scope();
try {
  // No page is served: a browser gets only what `cover` drafts.
  const context = { cache: values.cache ? resolve(values.cache) : scope.folder(), site: 'http://127.0.0.1' };
  const results = [];
  for (const name of values.servers?.split(',') ?? SERVERS) {
    const { install } = await import(`./verdicts/servers/${name}.mjs`);
    const older =
      OLDER[name] && values.only !== 'cover' ? [['older', install({ ...context, version: OLDER[name] })]] : [];
    const root = join(realpathSync(values.keep ?? scope.folder()), name);
    writeProject(root, [[name, install(context)], ...older]);
    results.push(measure(root, name));
  }
  const [covered, tools] = ['covered', 'tools'].map((key) => results.reduce((sum, result) => sum + result[key], 0));
  console.log(`\nTests for ${covered} of ${tools} tools (${Math.round((100 * covered) / tools)}%).`);
  if (covered < tools * TARGETS.share || results.some(({ isMet }) => !isMet)) process.exitCode = 1;
} finally {
  await scope.close();
}
