// Measures the built package, beside its peers. `node bench/run.mjs [--runs N] [NAME...]` runs only some measures.
import { existsSync } from 'node:fs';
import { loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { CLI, inRepo } from '../test/support/cli.mjs';
import { launch } from './support/browser.mjs';
import { report } from './support/report.mjs';
import { Scope } from './support/scope.mjs';

const MEASURES = [
  'bytes',
  'navigation',
  'second-visit',
  'call',
  'large-result',
  'reading',
  'compare',
  'keystroke',
  'rerun',
  'observe',
  'tap',
  'shell',
  'agent',
  'watch',
  'records',
  'typing',
  'stream',
  'big-store',
  'fresh-import',
  'upgrade',
  'gateway',
];

function readCommandLine() {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { runs: { type: 'string' } } });
  const runs = Number(values.runs ?? 5);
  if (!Number.isInteger(runs) || runs < 1 || runs > 50) throw new Error('--runs takes a whole number from 1 to 50.');
  const unknown = positionals.find((name) => !MEASURES.includes(name));
  if (unknown) throw new Error(`There is no measure "${unknown}". The measures are ${MEASURES.join(', ')}.`);
  return { runs, names: positionals.length ? positionals : MEASURES };
}

async function main(root) {
  const { runs, names } = readCommandLine();
  if (![CLI, inRepo('dist/browser/mcp-inspector-elements.js')].every(existsSync)) {
    throw new Error('The package is not built. Run `npm run build` first.');
  }
  const [loadBefore] = loadavg();
  const browser = await launch(root);
  const rows = [];
  for (const name of names) {
    if (isStopping) return;
    console.error(`${Math.round(process.uptime())} s: ${name}`);
    const { measure } = await import(`./measures/${name}.mjs`);
    try {
      for (const row of await root.within((scope) => measure({ scope, browser, runs }))) {
        console.error(`  ${row.measure}: ${[row.figure, ...(row.peers ?? [])].join('; ')}`);
        rows.push(row);
      }
    } catch (error) {
      // A missed target is a result. A measure that cannot run is a failure, but the rest still count.
      console.error(`${name} could not be measured.`, error);
      process.exitCode = 1;
    }
  }
  const loads = [loadBefore, loadavg()[0]];
  console.log(report(rows, { runs, browserVersion: browser.version(), seconds: process.uptime(), loads }));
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
