import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startOpen } from '../../test/support/cli.mjs';
import { diskPage } from '../support/browser.mjs';
import { atMost, count, ms, repeat } from '../support/figures.mjs';

const FILE_SIZE = 20e6;
const SENTENCE = 'The total leaves out the second mug in the basket';
const TOOL = 'search_products';
const KEY_GAP_MS = 100;
const SHAPES = [
  ['4 large records', 4],
  ['2,000 records', 2000],
];

const record = (id, toolName, rating, text) => ({
  ...{ id, toolName, input: '{}', output: [{ type: 'text', text }] },
  ...{ createdAt: '2026-01-01T00:00:00.000Z', rating, comment: '', priority: Number(rating === 'bad') },
});

function recordsFile(records) {
  const text = 'A line of an ordinary tool result. '.repeat(FILE_SIZE / records / 35);
  const archived = Array.from({ length: records }, (_, n) => record(`r${n}`, 'export', 'good', text));
  return JSON.stringify(
    { version: 1, records: { export: archived, [TOOL]: [record('typed', TOOL, 'bad', '41')] } },
    null,
    2,
  );
}

async function typeSentences(scope, records, runs) {
  const root = scope.folder();
  const path = join(root, '.vscode/inspector-records.json');
  mkdirSync(join(root, '.vscode'));
  writeFileSync(path, recordsFile(records));
  const page = await diskPage(scope);
  await page.goto((await startOpen(scope, root)).url);
  await page.getByText(/^Synced \d/).waitFor({ timeout: 120_000 });
  await page.getByRole('option', { name: TOOL }).click();
  await page.getByRole('region', { name: 'Flagged', exact: true }).locator('.toggle').first().click();
  await page.getByRole('textbox', { name: 'Comment' }).focus();
  await sleep(1000);
  await page.evaluate(() => {
    window.tasks = [];
    const note = (list) => window.tasks.push(...list.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ type: 'longtask' });
  });
  return repeat(runs, async (run) => {
    await page.keyboard.type(`${SENTENCE} ${run}`, { delay: KEY_GAP_MS });
    await page.keyboard.type('.');
    const typedAt = Date.now();
    for (let seen = 0; ; await sleep(20)) {
      if (Date.now() - typedAt > 30_000) throw new Error('The comment did not reach the file.');
      const [{ mtimeMs }, lookedAt] = [statSync(path), Date.now()];
      if (mtimeMs !== seen && readFileSync(path).includes(`${SENTENCE} ${run}.`)) {
        await page.getByText(/^Synced \d/).waitFor();
        return { delay: lookedAt - typedAt, task: Math.max(0, ...(await page.evaluate(() => window.tasks.splice(0)))) };
      }
      seen = mtimeMs;
    }
  });
}

export async function measure({ scope, runs }) {
  const rows = [];
  for (const [shape, records] of SHAPES) {
    const samples = await scope.within((inner) => typeSentences(inner, records, runs));
    const worst = (name) => Math.max(...samples.map((sample) => sample[name]));
    const file = `a ${count(FILE_SIZE / 1e6)} MB records file of ${shape}`;
    rows.push(
      atMost(`Longest task while typing a comment, with ${file}`, worst('task'), 50, (value) =>
        value ? ms(value) : 'under 50 ms',
      ),
      atMost(`From the last key to the disk, with ${file}`, worst('delay'), 2000, ms),
    );
  }
  return rows;
}
