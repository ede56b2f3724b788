// Runs the official client conformance scenarios against src/transport. `npm run conformance -- auth/` runs some.
import spawn from 'cross-spawn';
import { build } from 'esbuild';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { findNode22 } from './node22.mjs';

const SUITE = '@modelcontextprotocol/conformance';
const SUITE_VERSION = '0.2.0-alpha.12';
/** A scenario runs under each of these that it applies to, or else under its own newest revision. */
const REVISIONS = ['2025-11-25', '2026-07-28'];
/** The scenarios of optional extensions that the inspector supports. */
const EXTENSIONS = /^auth\/client-credentials-/;

const here = (path) => join(import.meta.dirname, path);
const run = (command, args, options) => spawn.sync(command, args, { encoding: 'utf8', ...options });

/** Installs the suite and builds our client in `folder`. Returns a function that runs the suite's command line. */
async function prepare(folder, node22) {
  const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  const install = run('npm', ['install', ...flags, `${SUITE}@${SUITE_VERSION}`], { cwd: folder });
  if (install.status !== 0) throw new Error(`Cannot install ${SUITE}: ${install.error?.message ?? install.stderr}`);
  const client = join(folder, 'client/client.mjs');
  await build({
    entryPoints: [here('conformance/client.mjs')],
    outfile: client,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
  });
  symlinkSync(here('../node_modules'), join(dirname(client), 'node_modules'), 'junction');
  const preload = pathToFileURL(here('conformance/loopback.mjs')).href;
  const program = join(folder, 'node_modules', SUITE, 'dist/index.js');
  return (...args) => run(node22, ['--import', preload, program, ...args], { cwd: folder });
}

function listScenarios(suite) {
  const { stdout, stderr } = suite('list', '--client');
  const lines = [...stdout.matchAll(/^\s+- (\S+) \[(.+)\]$/gm)];
  if (!lines.length) throw new Error(`The suite listed no scenarios. ${stderr}`);
  return lines.map(([, name, tags]) => ({ name, tags: tags.split(',') }));
}

/** Prints a table row, and says whether the scenario passed. */
function runScenario(suite, { name, tags }) {
  if (tags.includes('extension') && !EXTENSIONS.test(name)) {
    console.log(`| ${name} | not run: an optional extension |`);
    return true;
  }
  const current = REVISIONS.filter((revision) => tags.includes(revision));
  const results = (current.length ? current : tags.slice(-1)).map((revision) => {
    const command = `"${process.execPath}" client/client.mjs`;
    // An extension's scenario belongs to no revision, and is skipped when one is named.
    const version = revision === 'extension' ? [] : ['--spec-version', revision];
    const { status, stdout, stderr } = suite('client', '--command', command, '--scenario', name, ...version);
    const checks = /Passed: (\d+\/\d+)/.exec(stdout + stderr)?.[1];
    const passed = status === 0 && checks !== undefined;
    if (!passed) console.error(stdout, stderr);
    return { passed, text: `${revision}: ${passed ? 'pass' : 'FAIL'}, ${checks ?? 'no'} checks` };
  });
  console.log(`| ${name} | ${results.map(({ text }) => text).join('; ')} |`);
  return results.every(({ passed }) => passed);
}

const folder = mkdtempSync(join(tmpdir(), 'mcp-conformance-'));
try {
  const suite = await prepare(folder, findNode22('the conformance suite'));
  const [prefix = ''] = process.argv.slice(2);
  const scenarios = listScenarios(suite).filter(({ name }) => name.startsWith(prefix));
  if (!scenarios.length) throw new Error(`No scenario's name starts with "${prefix}".`);
  console.log('| Scenario | Result |\n|---|---|');
  // One at a time, since some scenarios measure how long the client waits.
  const failures = scenarios.filter((scenario) => !runScenario(suite, scenario));
  if (failures.length) throw new Error(`Failed: ${failures.map(({ name }) => name).join(', ')}`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
