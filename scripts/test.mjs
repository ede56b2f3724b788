// Runs tests: the usual suites, the named ones, or the files under the given paths. See CONTRIBUTING.md.
import { watch } from 'chokidar';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join, normalize } from 'node:path';
import { PassThrough } from 'node:stream';
import { parseArgs } from 'node:util';
import { SUITES } from './test-suites.mjs';

const USUAL = ['browser', 'node', 'e2e'];
const WATCH_DELAY_MS = 100;

const flag = { type: 'boolean' };
const { values, positionals } = parseArgs({ allowPositionals: true, options: { build: flag, watch: flag } });
const named = positionals.filter((word) => Object.hasOwn(SUITES, word));
const paths = positionals.filter((word) => !named.includes(word)).map(normalize);
const unknown = paths.find((path) => !existsSync(path));
if (unknown)
  throw new Error(`"${unknown}" is no path and no suite. The suites are: ${Object.keys(SUITES).join(', ')}.`);

function chosenSuites() {
  const files = readdirSync('test', { recursive: true })
    .map((file) => join('test', file))
    .filter((file) => !paths.length || paths.some((path) => file.startsWith(path)))
    .sort();
  const chosen = (named.length ? named : USUAL)
    .map((name) => ({ name, ...SUITES[name], files: files.filter((file) => SUITES[name].ending.test(file)) }))
    .filter(({ files }) => files.length);
  if (!chosen.length) throw new Error(`There is no test in: ${positionals.join(' ')}.`);
  return chosen;
}

/** Runs steps one after another, and gives the names of those that failed. Without `output` they get the terminal. */
async function runInTurn(steps, output) {
  const failed = [];
  for (const { name, args, files } of steps) {
    const child = spawn(process.execPath, args(files), { stdio: output ? 'pipe' : 'inherit' });
    if (output) for (const stream of [child.stdout, child.stderr]) stream.pipe(output, { end: false });
    const [code] = await once(child, 'close');
    if (code !== 0) failed.push(name);
    if (failed.includes('build')) break;
  }
  return failed;
}

/** The suites on the sources run beside the build and its suites, whose output is held until the others end. */
async function run() {
  const chosen = chosenSuites();
  // Installs a browser now if there is none, before two tests race to.
  if (chosen.some(({ name }) => name !== 'node')) (await import('./browser.mjs')).chromePath();
  const onBuild = chosen.filter(({ needsBuild }) => needsBuild);
  const onSources = chosen.filter(({ needsBuild }) => !needsBuild);
  const build = { name: 'build', args: () => [process.env.npm_execpath, 'run', 'build'] };
  if (values.build && onBuild.length) onBuild.unshift(build);

  const held = onSources.length ? new PassThrough({ highWaterMark: 2 ** 30 }) : undefined;
  const lanes = [
    runInTurn(onSources).finally(() => held?.on('data', (text) => process.stdout.write(text))),
    runInTurn(onBuild, held),
  ];
  const failed = (await Promise.all(lanes)).flat();
  if (failed.length) console.error(`Failed: ${failed.join(', ')}`);
  process.exitCode = failed.length ? 1 : 0;
}

if (values.watch) {
  const watcher = watch(['src', 'test'], {
    ignoreInitial: true,
    awaitWriteFinish: { stabilityThreshold: WATCH_DELAY_MS },
  });
  await once(watcher, 'ready');
  for (;;) {
    // Asked for first, so that a save during the run starts another.
    const changed = once(watcher, 'all');
    await run();
    console.log('Waiting for a change in src or test. Ctrl+C quits.');
    await changed;
  }
}
await run();
