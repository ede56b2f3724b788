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
  return window.bench.shownAt(`[data-id="${expected}"]`, '{').then((end) => end - start);
}

function timeClick(control, expected) {
  const start = performance.now();
  control.click();
  return window.bench.shownAt(...expected).then((end) => end - start);
}

export async function measure({ scope, runs }) {
  if (!process.env.DATABASE_URL) {
    console.error('  Skipped: set DATABASE_URL to a PostgreSQL that the example may fill.');
    return [];
  }
  const db = await openDatabase({ url: process.env.DATABASE_URL });
  scope.after(() => db.close());
  const { url, close } = await startGateway(db, 0);
  scope.after(close);
  const page = await diskPage(scope);
  const meter = await meterOf(page);
  await page.request.post(`${url}/api/login`, { data: { name: 'alice' } });
  const list = async (filter) => {
    const query = new URLSearchParams({ user: 'alice', request: JSON.stringify(filter) });
    return (await page.request.get(`${url}/api/calls?${query}`)).json();
  };
  const { total } = await list({});
  const load = async (query = '') => {
    await page.goto(`${url}/calls?${query}`, { waitUntil: 'domcontentloaded' });
    return shownAt(page, '[part=row]', 'ref');
  };

  let requests = 0;
  page.on('request', (request) => (requests += Number(request.url().includes('/api/'))));
  await load();
  await page.waitForTimeout(1500);
  const firstRequests = requests;
  const loads = await repeat(runs, () => load());
  const [{ id: slowest }] = (await list({ sort: { by: 'durationMs', order: 'desc' }, limit: 1 })).calls;
  const sorts = await repeat(runs, async () => {
    await load();
    return page.getByLabel('Sort by duration').evaluate(timeClick, [`[data-id="${slowest}"]`, 'ref']);
  });
  const statistics = await repeat(runs, async () => {
    await load();
    return page.getByRole('link', { name: 'Statistics' }).evaluate(timeClick, ['tbody tr', 'search']);
  });
  const changes = [];
  for (const [label, part, value, before] of [
    ['Filter by status', 'status', 'completed', 'status=failed'],
    ['Filter by status', 'status', 'failed', 'status=completed'],
    ['Filter by server', 'server', 'shop', 'server=docs'],
    ['Filter by session', 'session', `session-${Math.max(0, Math.floor(total / 200) - 100)}`, ''],
    ['Search calls', 'search', '"R4321"', ''],
    ['Search calls', 'search', 'timed out', 'search=hits'],
  ]) {
    const [{ id }] = (await list({ filter: { [part]: value }, limit: 1 })).calls;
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
    atMost('A sort there', median(sorts), 1000, ms),
    atMost('The statistics there', median(statistics), 1000, ms),
    atMost("The first load's requests to the backend", firstRequests, 6, count),
    atMost('Heap there, after scrolling through 5,000 calls', await meter.heap(), 30, megabytes),
  ];
}
