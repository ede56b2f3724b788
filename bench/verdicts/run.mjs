// Tallies the built package's verdicts on real servers. It exits with 1 if a target is missed.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import { CHROME_ARGS, lightChromePath } from '../../scripts/browser.mjs';
import { inRepo } from '../../test/support/cli.mjs';
import { Scope } from '../support/scope.mjs';
import { serveSite } from './servers/site.mjs';
import { Tally, TRIALS } from './tally.mjs';
import { ROUNDS, runTrials } from './trials.mjs';

/** The slowest come first, so that the workers end together. */
const SERVERS = ['git', 'dbhub', 'playwright', 'python', 'filesystem', 'memory', 'fetch'];

const USAGE = `npm run verdicts -- [OPTIONS]
  --servers A,B  Only these of ${SERVERS.join(', ')}
  --trials A,B   Only these of ${Object.keys(TRIALS).join(', ')}
  --rounds N     Only the first N of the ${ROUNDS.length} reruns with no change. The last two wait for two minutes
  --bugs N       N bugs for each call, in place of each server's own number
  --seed N       Chooses the bugs (1)
  --workers N    How many servers are tried at once (2)
  --cache DIR    Keep the installed servers there, for later runs
  --build DIR    The package to measure, with its dist/ (this one)
A quick run: --servers memory --trials unchanged,seeded --rounds 1 --bugs 2`;

function readCommandLine() {
  const names = ['servers', 'trials', 'rounds', 'bugs', 'seed', 'workers', 'cache', 'build'];
  const options = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
  const { values } = parseArgs({
    options: { ...options, help: { type: 'boolean' } },
  });
  const someOf = (name, all) => {
    const chosen = values[name]?.split(',') ?? all;
    const unknown = chosen.find((entry) => !all.includes(entry));
    if (unknown !== undefined) throw new Error(`--${name} has no "${unknown}". It takes ${all.join(', ')}.`);
    return all.filter((entry) => chosen.includes(entry));
  };
  const number = (name, most) => {
    if (values[name] === undefined) return undefined;
    const value = Number(values[name]);
    if (Number.isInteger(value) && value >= 1 && value <= most) return value;
    throw new Error(`--${name} takes a whole number from 1 to ${most}.`);
  };
  return {
    wantsHelp: values.help,
    servers: someOf('servers', SERVERS),
    trials: someOf('trials', Object.keys(TRIALS)),
    rounds: number('rounds', ROUNDS.length) ?? ROUNDS.length,
    bugsPerCall: number('bugs', 100),
    seed: number('seed', 1e9) ?? 1,
    workers: number('workers', SERVERS.length) ?? 2,
    cache: values.cache && resolve(values.cache),
    cli: join(resolve(values.build ?? inRepo('')), 'dist/node/cli.js'),
    isFull: ['servers', 'trials', 'rounds', 'bugs'].every((name) => values[name] === undefined),
  };
}

async function main(root) {
  const options = readCommandLine();
  if (options.wantsHelp) return console.log(USAGE);
  if (!existsSync(options.cli)) throw new Error(`There is no ${options.cli}. Run \`npm run build\` first.`);
  const context = { cache: options.cache ?? root.folder(), site: await serveSite(root) };
  const queue = [];
  for (const name of options.servers) {
    const { install } = await import(`./servers/${name}.mjs`);
    queue.push({ name, ...install(context) });
  }
  const browser = await chromium.launch({ executablePath: lightChromePath(), args: CHROME_ARGS, handleSIGINT: false });
  root.after(() => browser.close());
  const settings = { ...options, browser, tally: new Tally() };
  const failed = [];

  async function work() {
    while (queue.length && !isStopping) {
      const server = queue.shift();
      try {
        await root.within((scope) => runTrials(scope, server, settings));
      } catch (error) {
        if (!isStopping) console.error(`${server.name} could not be measured.`, error);
        failed.push(server.name);
      }
    }
  }
  await Promise.all(Array.from({ length: options.workers }, work));
  if (isStopping) return;
  const { text, isMet } = settings.tally.report(settings);
  console.log(`${text}\n\nSeed ${options.seed}. The run took ${Math.round(process.uptime())} s.`);
  if (failed.length) console.log(`The tally is incomplete: ${failed.join(', ')} could not be measured.`);
  if (!isMet || failed.length) process.exitCode = 1;
}

const root = new Scope();
let isStopping = false;
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    isStopping = true;
    void root.close().then(() => process.exit(1));
  });
}
try {
  await main(root);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await root.close();
}
