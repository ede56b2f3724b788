import { freshPage, watchTasks } from '../support/browser.mjs';
import { longestTask } from '../support/figures.mjs';
import { serveHost } from '../support/host-site.mjs';

const ITEMS = 32_000;

/** Runs in the page: a flagged 5 MB list, and a rerun with one more item and fresh UUIDs and times throughout. */
async function storeRecord(items) {
  const { getInspector } = await import('/mcp-inspector-elements.js');
  const run = (time, from) => {
    const issues = Array.from({ length: items - from }, (_, at) => ({
      id: from + at,
      uid: crypto.randomUUID(),
      title: `The issue with the number ${from + at}`,
      labels: ['bug'],
      seenAt: time,
    }));
    return { output: [{ type: 'text', text: JSON.stringify(issues) }] };
  };
  const [createdAt, lastRunAt] = ['2026-01-01T10:00:00.000Z', '2026-01-02T10:00:00.000Z'];
  const record = { id: 'big', input: '{}', rating: 'bad', createdAt, lastRunAt, first: run(createdAt, 1) };
  let text = JSON.stringify({ version: 1, records: { list: [{ ...record, ...run(lastRunAt, 0) }] } });
  const files = {
    read: async () => text,
    write: async (_, next) => void (text = next),
    list: async () => [],
    remove() {},
  };
  await getInspector().syncTo(files);
}

export async function measure({ scope, browser, runs }) {
  const origin = await serveHost(scope, '');
  const tasks = [];
  for (let run = 0; run < runs; run++) {
    await scope.within(async (inner) => {
      const page = await freshPage(inner, browser);
      await page.goto(origin);
      await page.evaluate(storeRecord, ITEMS);
      await page.reload();
      await page.evaluate(() => import('/mcp-inspector-elements.js').then(() => {}));
      const longest = await watchTasks(page);
      await page.evaluate(() => document.body.append(document.createElement('mcp-flagged')));
      await page.getByText(/^[\w: ]*[\d,]+ differences?$/).waitFor();
      tasks.push(await longest());
    });
  }
  return [longestTask('Longest task to compare two 5 MB results', tasks)];
}
