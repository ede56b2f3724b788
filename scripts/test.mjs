// Runs the usual suites against the current build, or the named ones: `npm test -- e2e firefox`.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { chromePath } from './browser.mjs';

const filesIn = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.test.mjs'))
    .map((name) => `${folder}/${name}`);
const nodeTests = (folder) => ['--test', '--test-reporter=spec', '--test-concurrency=2', ...filesIn(folder)];

const suites = {
  node: ['--import', 'tsx', ...nodeTests('test/node')],
  browser: ['node_modules/@web/test-runner/dist/bin.js'],
  e2e: nodeTests('test/e2e'),
  package: nodeTests('test/package'),
  firefox: ['node_modules/@web/test-runner/dist/bin.js', '--config', 'web-test-runner.firefox.mjs'],
};
const USUAL = ['node', 'browser', 'e2e'];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : USUAL;
const unknown = chosen.find((name) => !Object.hasOwn(suites, name));
if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${Object.keys(suites).join(', ')}.`);

const env = { ...process.env, CHROME_PATH: chromePath() };
const failed = chosen.filter(
  (name) => spawnSync(process.execPath, suites[name], { stdio: 'inherit', env }).status !== 0,
);
if (failed.length) console.error(`Failed suites: ${failed.join(', ')}`);
process.exitCode = failed.length ? 1 : 0;
