import { inspectorOf, pageWith, serveSite } from '../../test/support/site.mjs';
import { aimAt, diskPage, shownAt, watchTasks } from '../support/browser.mjs';
import { againstBase, atMost, count, longestTask, median, megabytes, ms, repeat } from '../support/figures.mjs';
import { meterOf } from '../support/meter.mjs';

const SMALL = 1000;
const LARGE = 100_000;
const SESSIONS = 100;
const ROW = '[part=row]';
/** Only the results of the oldest call and of one recent call hold it. */
const NEEDLE = 'needle';
const RECENT = LARGE - 500;
const DASHBOARD = pageWith('<mcp-sessions-table></mcp-sessions-table><mcp-history style="height:500px"></mcp-history>');

/** What the row of the nth call shows. */
const mark = (n) => `call-${n}-`;

function importedCall(n, total) {
  const session = Math.floor((n * SESSIONS) / total);
  const text = `${'A line of an ordinary tool result. '.repeat(14)}${n === 0 || n === RECENT ? NEEDLE : n}`;
  return {
    // The worst case: the bodies of neighbouring calls lie far apart.
    id: crypto.randomUUID(),
    sessionId: `session-${session}`,
    clientName: `client-${session}-`,
    server: 'bench',
    toolName: `tool_${n % 20}`,
    input: { message: mark(n) },
    result: { content: [{ type: 'text', text }] },
    startedAt: new Date(Date.UTC(2026, 0, 1) + n * 1000).toISOString(),
    durationMs: 5,
  };
}

/** Fills the store of a new origin, and leaves the page on a dashboard there. */
async function openFilled(scope, page, total) {
  const { origin } = await serveSite(scope, { '/index.html': DASHBOARD, '/fill.html': pageWith('') });
  await page.goto(`${origin}/fill.html`);
  const inspector = await inspectorOf(page);
  const batch = Math.min(total, 5000);
  await repeat(total / batch, async (index) => {
    const calls = Array.from({ length: batch }, (_, n) => importedCall(index * batch + n, total));
    // As text, which Playwright passes far faster than objects.
    const result = await inspector.evaluate((own, json) => own.importCalls(JSON.parse(json)), JSON.stringify(calls));
    if (result.imported !== batch) throw new Error(`The store took too few calls: ${JSON.stringify(result)}`);
  });
  await page.goto(origin);
  await listed(page, total);
}

const listed = (page, total) => page.getByText(`${count(total)} calls`, { exact: true }).waitFor();

async function reload(page, meter, total) {
  await meter.settle();
  await page.reload({ waitUntil: 'commit' });
  const [rows, sessions] = await Promise.all([
    shownAt(page, ROW, mark(total - 1)),
    shownAt(page, '[part=session]', `client-${SESSIONS - 1}-`),
  ]);
  await listed(page, total);
  return { rows, sessions };
}

/** The page's time at the latest event of this type. */
async function timeOfLast(page, type) {
  const last = await page.evaluateHandle((name) => {
    const seen = {};
    window.addEventListener(name, ({ timeStamp }) => (seen.at = timeStamp), true);
    return seen;
  }, type);
  return () => last.evaluate(({ at }) => at);
}

async function clearFilters(page) {
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await listed(page, LARGE);
}

async function filterBySession(page, run) {
  const session = SESSIONS - 2 - (run % 9);
  const click = await aimAt(page.locator('[part=session]', { hasText: `client-${session}-` }));
  const clickedAt = await timeOfLast(page, 'click');
  await click();
  const time = (await shownAt(page, ROW, mark(((session + 1) * LARGE) / SESSIONS - 1))) - (await clickedAt());
  await clearFilters(page);
  return time;
}

async function search(page) {
  await page.getByRole('searchbox', { name: 'Search calls' }).focus();
  const typedAt = await timeOfLast(page, 'input');
  const longest = await watchTasks(page);
  await page.keyboard.type(NEEDLE, { delay: 100 });
  const first = (await shownAt(page, ROW, mark(RECENT))) - (await typedAt());
  const oldest = (await shownAt(page, ROW, mark(0))) - (await typedAt());
  // Before Playwright looks, since its own search of the page is a long task.
  const task = await longest();
  await listed(page, 2);
  await clearFilters(page);
  return { first, oldest, task };
}

async function timeStats(page) {
  const [time, calls] = await (
    await inspectorOf(page)
  ).evaluate(async (inspector) => {
    const start = performance.now();
    const stats = await inspector.stats();
    return [performance.now() - start, stats.reduce((sum, row) => sum + row.calls, 0)];
  });
  if (calls !== LARGE) throw new Error(`The statistics counted ${calls} calls.`);
  return time;
}

/** Stops at many places on the way, so that whatever is kept for each row adds up. */
async function scrollToEnd(page) {
  const stops = 100;
  await repeat(stops, async (stop) => {
    const scroll = (list, share) => (list.scrollTop = (list.scrollHeight - list.clientHeight) * share);
    await page.getByRole('list', { name: 'Calls' }).evaluate(scroll, (stop + 1) / stops);
    await shownAt(page, ROW, mark(LARGE - ((stop + 1) * LARGE) / stops));
  });
  return page.evaluate(() => window.bench.elements().length);
}

export async function measure({ scope, runs }) {
  const page = await diskPage(scope);
  const meter = await meterOf(page);
  const column = (samples, name) => samples.map((sample) => sample[name]);

  await openFilled(scope, page, SMALL);
  const small = await repeat(runs, () => reload(page, meter, SMALL));
  await openFilled(scope, page, LARGE);
  const large = await repeat(runs, () => reload(page, meter, LARGE));
  const elements = await scrollToEnd(page);
  const heap = await meter.heap();
  await reload(page, meter, LARGE);
  const filters = await repeat(runs, (run) => filterBySession(page, run));
  const searches = await repeat(runs, () => search(page));
  const stats = await repeat(runs, () => timeStats(page));
  const [first, oldest] = ['first', 'oldest'].map((name) => median(column(searches, name)));

  return [
    againstBase('Reload to first rows, 100,000 calls against 1,000', column(large, 'rows'), column(small, 'rows'), 1.5),
    atMost('Elements at 100,000 calls, scrolled to the end', elements, 2500, count),
    atMost('Heap at 100,000 calls, scrolled to the end', heap, 30, megabytes),
    atMost('Reload to the sessions table, at 100,000 calls', median(column(large, 'sessions')), 1000, ms),
    atMost('A session filter, at 100,000 calls', median(filters), 1000, ms),
    atMost('Statistics by tool, at 100,000 calls', median(stats), 1000, ms),
    {
      measure: 'Search at 100,000 calls',
      figure: `a recent hit after ${ms(first)}, the oldest call after ${ms(oldest)}`,
      target: 'the oldest call within 1,000 ms',
      isMet: oldest <= 1000,
    },
    longestTask('Longest task while typing that search and waiting for it', column(searches, 'task')),
  ];
}
