import { inspectorOf, pageWith, serveSite } from '../../test/support/site.mjs';
import { diskPage } from '../support/browser.mjs';
import { againstBase, repeat } from '../support/figures.mjs';

const CALLS = 20_000;

async function importCalls(inspector, total) {
  const calls = Array.from({ length: total }, (_, n) => ({
    id: crypto.randomUUID(),
    sessionId: 'session',
    toolName: `tool_${n % 20}`,
    result: {
      content: [{ type: 'text', text: `${'A line of an ordinary tool result. '.repeat(14)}${n || 'needle'}` }],
    },
    startedAt: new Date(Date.UTC(2026, 0, 1) + n * 1000).toISOString(),
  }));
  await inspector.importCalls(calls);
}

/** From the input to the row of the oldest call, which is the only match. */
async function search(input) {
  const start = performance.now();
  Object.assign(input, { value: 'needle' }).dispatchEvent(new Event('input', { bubbles: true }));
  const rows = () => input.getRootNode().querySelectorAll('[part=row]');
  while (rows().length !== 1 || !rows()[0].textContent.includes('tool_0'))
    await new Promise((resolve) => setTimeout(resolve, 10));
  return performance.now() - start;
}

async function readEverything() {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const [{ name }] = await indexedDB.databases();
  const db = await done(indexedDB.open(name));
  const start = performance.now();
  for (const store of ['calls', 'bodies']) await done(db.transaction(store).objectStore(store).getAll());
  return performance.now() - start;
}

export async function measure({ scope, runs }) {
  const page = await diskPage(scope);
  const samples = await repeat(runs, async () => {
    const html = pageWith('<mcp-history style="height:500px"></mcp-history>');
    await page.goto((await serveSite(scope, { '/index.html': html })).origin);
    await (await inspectorOf(page)).evaluate(importCalls, CALLS);
    const searched = await page.getByRole('searchbox', { name: 'Search calls' }).evaluate(search);
    // Away from the inspector, whose background work would slow the plain read.
    await page.goto(new URL('/mcp-inspector-elements.js', page.url()).href);
    return [searched, await page.evaluate(readEverything)];
  });
  const [ours, plain] = [0, 1].map((at) => samples.map((sample) => sample[at]));
  return [againstBase('Search of 20,000 calls just imported, against one plain read', ours, plain, 2)];
}
