// The gateway example at 1,000,000 calls. It needs DATABASE_URL: PGlite would measure WebAssembly, not the tags.
import { openDatabase } from '../../demo/gateway/database.mjs';
import { startGateway } from '../../demo/gateway/gateway.mjs';
import { diskPage, shownAt } from '../support/browser.mjs';
import { atMost, count, median, megabytes, ms, repeat } from '../support/figures.mjs';
import { meterOf } from '../support/meter.mjs';

const SCROLLED_PAGES = 50;

/** The time from a change of a control to a frame with the expected row. */
function timeChange(control, [value, expected]) {
  const start = performance.now();
  control.value = value;
  control.dispatchEvent(new Event(control.localName === 'input' ? 'input' : 'change', { bubbles: true }));
  return window.bench.shownAt(`[data-id="${expected}"]`, 'ref').then((end) => end - start);
}

export async function measure({ scope, runs }) {
  if (!process.env.DATABASE_URL) {
    console.error('  Skipped: set DATABASE_URL to a PostgreSQL that the example may fill.');
    return [];
  }
  const db = await openDatabase(process.env.DATABASE_URL);
  scope.after(() => db.close());
  const { url, close } = await startGateway(db, 0);
  scope.after(close);
  const page = await diskPage(scope);
  const meter = await meterOf(page);
  await page.request.post(`${url}/api/login`, { data: { name: 'alice' } });
  const list = async (query) => (await page.request.get(`${url}/api/calls?${new URLSearchParams(query)}`)).json();
  const { total } = await list({});
  const load = async (query = '') => {
    await page.goto(`${url}/calls?${query}`, { waitUntil: 'domcontentloaded' });
    return shownAt(page, '[part=row]', 'ref');
  };

  const loads = await repeat(runs, () => load());
  const changes = [];
  for (const [label, part, value, before] of [
    ['Filter by status', 'status', 'completed', 'status=failed'],
    ['Filter by status', 'status', 'failed', 'status=completed'],
    ['Filter by server', 'server', 'shop', 'server=docs'],
    ['Filter by session', 'session', `session-${Math.max(0, Math.floor(total / 200) - 100)}`, ''],
    ['Search calls', 'search', '"R4321"', ''],
    ['Search calls', 'search', 'timed out', 'search=hits'],
  ]) {
    const [{ id }] = (await list({ [part]: value, limit: 1 })).calls;
    const times = await repeat(runs, async () => {
      await load(before);
      const control = page.getByLabel(label);
      if (part !== 'search') await control.locator(`[value="${value}"]`).waitFor({ state: 'attached' });
      return control.evaluate(timeChange, [value, id]);
    });
    console.error(`  ${part} ${value}: ${ms(median(times))}`);
    changes.push(median(times));
  }

  await load();
  await page.locator('.calls').evaluate(async (calls, pages) => {
    for (let rest = pages; rest; rest--) {
      const height = (calls.scrollTop = calls.scrollHeight);
      while (calls.scrollHeight < height + 1000) await new Promise(requestAnimationFrame);
    }
  }, SCROLLED_PAGES);
  const size = `${count(total)} calls in PostgreSQL`;
  return [
    atMost(`Navigation to first rows, ${size}`, median(loads), 1000, ms),
    atMost('The slowest of six changes of filter there', Math.max(...changes), 1000, ms),
    atMost('Heap there, after scrolling through 5,000 calls', await meter.heap(), 30, megabytes),
  ];
}
