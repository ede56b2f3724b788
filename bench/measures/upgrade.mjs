import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { inRepo } from '../../test/support/cli.mjs';
import { pageWith, serveSite } from '../../test/support/site.mjs';
import { fillVersion1 } from '../../test/support/version-1-store.mjs';
import { diskPage, shownAt } from '../support/browser.mjs';
import { atMost, longestTask, ms } from '../support/figures.mjs';

/** With their reruns and the fixture's own, these make just over 100,000 calls. */
const RECORDS = 92_600;

/** Lets the upgrade write 100 rows, then keeps its transaction open for ever. */
function stallUpgrade() {
  const { put } = IDBObjectStore.prototype;
  let writes = 0;
  IDBObjectStore.prototype.put = function (...args) {
    const spin = () => (this.get('').onsuccess = spin);
    if (this.transaction.mode === 'versionchange' && ++writes === 100) window.stalled = spin();
    return put.apply(this, args);
  };
}

async function census() {
  const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const db = await settled(indexedDB.open('mcp-inspector:default'));
  const tx = db.transaction(['calls', 'bodies', 'reviews']);
  const [calls, bodies] = await Promise.all(['calls', 'bodies'].map((name) => settled(tx.objectStore(name).count())));
  const reviews = await settled(tx.objectStore('reviews').getAll());
  db.close();
  const judged = reviews.filter(({ judgedId }) => judgedId?.endsWith('-judged')).length;
  return { version: db.version, calls, bodies, reviews: reviews.length, judged };
}

export async function measure({ scope }) {
  const layout = JSON.parse(readFileSync(inRepo('test/fixtures/formats/indexeddb-v1.json'), 'utf8'));
  const { origin } = await serveSite(scope, {
    '/index.html': pageWith('<mcp-history style="height:500px"></mcp-history>'),
    '/blank.html': '<!doctype html>',
  });
  const page = await diskPage(scope);
  await page.goto(`${origin}/blank.html`);
  await page.evaluate(fillVersion1, { store: 'default', layout, records: RECORDS });
  const before = await page.evaluate(census);
  assert.ok(before.calls > 100_000);

  const doomed = await page.context().newPage();
  await doomed.addInitScript(stallUpgrade);
  await doomed.goto(origin);
  await doomed.waitForFunction(() => window.stalled);
  await doomed.close();
  assert.deepEqual(await page.evaluate(census), before, 'An interrupted upgrade must change nothing');

  await page.addInitScript(() => addEventListener('DOMContentLoaded', () => (window.task = window.bench.watchTasks())));
  await page.goto(origin, { waitUntil: 'domcontentloaded' });
  const firstRows = await shownAt(page, '[part=row]', `call-${RECORDS - 1}-`);
  const task = await page.evaluate(() => window.task());
  assert.deepEqual(await page.evaluate(census), { ...before, version: 3, judged: RECORDS / 25 });
  return [
    atMost('First rows after upgrading 100,000 calls, 3,700 of them rated', firstRows, 5000, ms),
    longestTask('Longest task during that upgrade', [task]),
  ];
}
