import assert from 'node:assert/strict';
import { test } from 'node:test';
import { openDatabase } from '../../demo/gateway/database.mjs';
import { startGateway } from '../../demo/gateway/gateway.mjs';
import { eventually } from '../support/cli.mjs';
import { button, newProfile, rows, violations, visit } from '../support/page.mjs';

/** All that the origin keeps in IndexedDB and web storage, as text. */
async function onDisk() {
  const settled = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const found = [{ ...localStorage }, { ...sessionStorage }];
  for (const { name } of await indexedDB.databases()) {
    const db = await settled(indexedDB.open(name));
    for (const store of db.objectStoreNames)
      found.push(await settled(db.transaction(store).objectStore(store).getAll()));
    db.close();
  }
  return JSON.stringify(found);
}

const firstRowIs = (page, id) =>
  eventually(async () => assert.equal(await rows(page).first().getAttribute('data-id'), id));

test("a gateway's dashboard routes, shares ratings, limits a viewer and logs out", async (t) => {
  const db = await openDatabase(undefined, 1000);
  const { url, close } = await startGateway(db, 0);
  t.after(() => close().then(() => db.close()));
  const signIn = async (name, path) => {
    const page = await visit(await newProfile(t), url + path);
    await button(page, name).click();
    return page;
  };

  const alice = await signIn('alice', '/sessions');
  await alice.locator('[part=session]').last().click();
  await firstRowIs(alice, 'call-200');
  assert.equal(alice.url(), `${url}/calls?session=session-0`);
  await alice.getByLabel('Filter by status').selectOption('failed');
  await firstRowIs(alice, 'call-185');
  assert.match(alice.url(), /status=failed/);
  await alice.goBack();
  await firstRowIs(alice, 'call-200');
  await button(alice, 'Clear filters').click();
  await alice.getByText('1,000 calls').waitFor();
  await alice.getByRole('searchbox', { name: 'Search calls' }).fill('"R123"');
  await firstRowIs(alice, 'call-123');

  const viewer = await signIn('viewer', '/calls?rating=bad');
  await viewer.getByText('No call matches').waitFor();
  await rows(alice).first().locator('.toggle').click();
  await alice.getByRole('textbox', { name: 'Comment' }).fill('The order is missing');
  await button(alice, 'Bad').click();
  await firstRowIs(viewer, 'call-123');
  await rows(viewer).first().locator('.toggle').click();
  await viewer.getByText('Reviewed by alice').waitFor();
  await button(viewer, 'Copy').waitFor();
  for (const name of ['Good', 'Bad', 'Rerun', 'Delete', 'Import calls'])
    assert.equal(await button(viewer, name).count(), 0);
  const refused = await viewer.request.put(`${url}/api/calls/call-1/review`, { data: { rating: 'bad', comment: '' } });
  assert.equal(refused.status(), 403);
  assert.deepEqual(await violations(viewer), []);

  await alice.reload();
  await button(rows(alice).first(), 'Bad').waitFor();
  await alice.getByRole('link', { name: 'Link to call-123' }).click();
  const otherTab = await visit(alice.context(), alice.url());
  await otherTab.locator('mcp-call').getByText('R123').first().waitFor();
  assert.equal(await otherTab.getByRole('textbox', { name: 'Comment' }).inputValue(), 'The order is missing');
  assert.match(await alice.evaluate(onDisk), /The order is missing/);

  await button(alice, 'Log out').click();
  for (const tab of [alice, otherTab]) await button(tab, 'bob').waitFor();
  await eventually(async () => assert.doesNotMatch(await otherTab.evaluate(onDisk), /missing|R123|session-0/));
  await button(alice, 'bob').click();
  await alice.getByRole('link', { name: 'Flagged' }).click();
  await button(alice, 'Good').click();
  await eventually(async () => {
    const { rows: saved } = await db.query(
      'select id, rating, comment, author from gateway_calls where rating is not null',
    );
    assert.deepEqual(saved, [{ id: 'call-123', rating: 'good', comment: 'The order is missing', author: 'bob' }]);
  });
});
