// Runs tests against the current build: the usual suites, the named ones, or the files under the given paths.
// `npm test -- e2e firefox`, `npm test -- test/store`, `npm test -- browser test/components/history`.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join, normalize } from 'node:path';
import { chromePath } from './browser.mjs';

const inNode = (files) => ['--test', '--test-reporter=spec', '--test-concurrency=2', ...files];
const inBrowser = (files) => ['node_modules/@web/test-runner/dist/bin.js', ...files];
const inOtherBrowser = (name) => ({
  ending: /\.browser\.test\.mjs$/,
  args: (files) => [...inBrowser(files), '--config', `web-test-runner.${name}.mjs`],
});

/** A test's path mirrors its source's, and its ending says what runs it. */
const suites = {
  node: { ending: /^[^.]+\.test\.mjs$/, args: (files) => ['--import', 'tsx', ...inNode(files)] },
  browser: { ending: /\.browser\.test\.mjs$/, args: inBrowser },
  e2e: { ending: /\.e2e\.test\.mjs$/, args: inNode },
  package: { ending: /\.package\.test\.mjs$/, args: inNode },
  firefox: inOtherBrowser('firefox'),
  webkit: inOtherBrowser('webkit'),
  windows: {
    ending: /\.windows\.test\.mjs$/,
    args: (files) => ['scripts/platforms/windows-node.mjs', ...inNode(files)],
  },
};
const USUAL = ['browser', 'node', 'e2e'];

const words = process.argv.slice(2);
const named = words.filter((word) => Object.hasOwn(suites, word));
const paths = words.filter((word) => !named.includes(word)).map(normalize);
const unknown = paths.find((path) => !existsSync(path));
if (unknown)
  throw new Error(`"${unknown}" is no path and no suite. The suites are: ${Object.keys(suites).join(', ')}.`);

const files = readdirSync('test', { recursive: true })
  .map((file) => join('test', file))
  .filter((file) => !paths.length || paths.some((path) => file.startsWith(path)))
  .sort();
const chosen = (named.length ? named : USUAL)
  .map((name) => ({ name, own: files.filter((file) => suites[name].ending.test(file)) }))
  .filter(({ own }) => own.length);
if (!chosen.length) throw new Error(`There is no test in: ${words.join(' ')}.`);

// Installs a browser now if there is none, before two tests race to.
chromePath();
const failed = chosen.filter(
  ({ name, own }) => spawnSync(process.execPath, suites[name].args(own), { stdio: 'inherit' }).status !== 0,
);
if (failed.length) console.error(`Failed suites: ${failed.map(({ name }) => name).join(', ')}`);
process.exitCode = failed.length ? 1 : 0;
