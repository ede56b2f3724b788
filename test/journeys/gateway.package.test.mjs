import assert from 'node:assert/strict';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { openDatabase } from '../../demo/gateway/database.mjs';
import { startGateway } from '../../demo/gateway/gateway.mjs';
import { askAgent, connectAgent, eventually, inRepo, SAMPLE, tempFolder } from '../support/cli.mjs';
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

const folder = tempFolder();
let db, gateway;
async function start(port = 0) {
  db = await openDatabase({ folder, calls: 1000 });
  gateway = await startGateway(db, port);
}
const stop = () => gateway.close().then(() => db.close());
before(() => start());
after(stop);

async function signIn(t, name, path, options) {
  const page = await visit(await newProfile(t, options), gateway.url + path);
  await button(page, name).click();
  return page;
}
const comment = (page) => page.getByRole('textbox', { name: 'Comment' });
const search = (page) => page.getByRole('searchbox', { name: 'Search calls' });
const stored = async (id) =>
  (await db.query('select tenant, rating, comment, author from gateway.calls where id = $1 order by tenant', [id]))
    .rows;

test('the dashboard routes, searches, sorts and counts over all calls', async (t) => {
  const alice = await signIn(t, 'alice', '/sessions');
  await alice.locator('[part=session]').last().click();
  await firstRowIs(alice, 'call-200');
  await alice.getByLabel('Filter by status').selectOption('failed');
  await firstRowIs(alice, 'call-185');
  assert.equal(alice.url(), `${gateway.url}/calls?session=session-0&status=failed`);
  await alice.goBack();
  await firstRowIs(alice, 'call-200');
  await alice.goto(`${gateway.url}/calls?utm_source=x`);
  await alice.getByText('1,000 calls').waitFor();
  await button(alice, 'Sort by duration').click();
  const slowest = `select id from gateway.calls where tenant = 'acme' order by duration_ms desc, id desc limit 1`;
  await firstRowIs(alice, (await db.query(slowest)).rows[0].id);
  await search(alice).fill('"ref": "R1"');
  await firstRowIs(alice, 'call-1');
  assert.deepEqual(await violations(alice), []);

  const { rows: wanted } = await db.query(
    `select server, tool as "toolName", count(*)::integer as calls, percentile_disc(0.95) within group (order by duration_ms) as "p95Ms"
     from gateway.calls where tenant = 'acme' group by server, tool order by 1, 2`,
  );
  const given = await (await alice.request.get(`${gateway.url}/api/stats?user=alice`)).json();
  for (const row of wanted)
    assert.ok(
      given.some((one) => Object.keys(row).every((key) => one[key] === row[key])),
      row.toolName,
    );
  await alice.goto(`${gateway.url}/stats`);
  await alice.getByText('1,000 calls of 6 tools.').waitFor();
});

test('two users and an agent take a flag to an accepted proposal', async (t) => {
  const [alice, bob] = [await signIn(t, 'alice', '/calls/call-1000'), await signIn(t, 'bob', '/flagged')];
  await bob.getByText('0 flagged').waitFor();
  await button(alice, 'Bad').click();
  await comment(alice).fill('Three bags cost 27');
  await eventually(async () => assert.equal(await comment(bob).inputValue(), 'Three bags cost 27'));
  await bob.getByText('Reviewed by alice').waitFor();
  await button(bob, 'Connect a coding agent').click();
  const [, url, header] = /--records (\S+) --records-header '(.*)'/.exec(
    await bob.getByText('--records-header').innerText(),
  );

  const root = tempFolder({ 'package.json': '{"type":"module"}', 'server.js': readFileSync(SAMPLE) });
  symlinkSync(inRepo('node_modules'), join(root, 'node_modules'), 'junction');
  const server = join(root, 'server.js');
  const agent = await connectAgent(t, root, [
    '--records',
    url,
    '--records-header',
    header,
    '--',
    process.execPath,
    server,
  ]);
  const { records } = await askAgent(agent, 'inspector_records');
  assert.deepEqual(
    records.map(({ id, comment, author }) => [id, comment, author]),
    [['call-1000', 'Three bags cost 27', 'alice']],
  );
  const id = 'call-1000';
  assert.equal((await askAgent(agent, 'rerun_record', { id })).change, 'same');
  writeFileSync(server, readFileSync(server, 'utf8').replace('(line.sku).price;', '(line.sku).price * line.quantity;'));
  assert.equal((await askAgent(agent, 'rerun_record', { id })).change, 'changed');
  const saved = await askAgent(agent, 'save_test', { record: id });
  assert.equal(saved.proven, true, saved.reason);
  await askAgent(agent, 'propose_fix', { id, note: 'It now counts the quantity.', testId: saved.id });

  for (const page of [alice, bob]) await page.getByText('It now counts the quantity.').waitFor();
  assert.deepEqual(await violations(bob), []);
  await button(bob, 'Accept').click();
  await alice.getByText('Reviewed by bob').waitFor();
  assert.equal(await button(alice, 'Good').getAttribute('aria-pressed'), 'true');
  assert.equal((await askAgent(agent, 'inspector_records')).totalRecords, 0);
});

test('a logout saves what was typed, and leaves nothing for the next tenant, in any of seven tabs', async (t) => {
  const alice = await signIn(t, 'alice', '/calls');
  const tabs = [];
  for (let n = 0; n < 6; n++) tabs.push(await visit(alice.context(), `${gateway.url}/calls/call-123`));
  for (const tab of tabs) await comment(tab).waitFor();
  await search(alice).fill('"R123"');
  await firstRowIs(alice, 'call-123');
  await rows(alice).first().locator('.toggle').click();
  await button(alice, 'Bad').click();
  await tabs.at(-1).getByText('Reviewed by alice').waitFor();
  assert.equal(await alice.evaluate(onDisk), '[{},{}]');
  await comment(alice).fill('The order is missing');
  await button(alice, 'Log out').click();
  for (const tab of [alice, ...tabs]) await button(tab, 'carol').waitFor();
  assert.deepEqual(await stored('call-123'), [
    { tenant: 'acme', rating: 'bad', comment: 'The order is missing', author: 'alice' },
    { tenant: 'globex', rating: null, comment: '', author: null },
  ]);

  await button(alice, 'carol').click();
  await alice.getByText('300 calls').waitFor();
  await alice.goBack();
  await alice.getByText('300 calls').waitFor();
  assert.deepEqual([await search(alice).inputValue(), new URL(alice.url()).search], ['', '']);
  assert.equal((await alice.request.get(`${gateway.url}/api/calls?user=alice`)).status(), 401);
});

test('a review waits through a restart, which keeps the others', async (t) => {
  const bob = await signIn(t, 'bob', '/calls/call-7');
  await button(bob, 'Bad').click();
  await bob.getByText('Reviewed by bob').waitFor();
  await stop();
  await comment(bob).fill('Typed while it was down');
  await bob.getByText('The gateway cannot be reached.').first().waitFor();
  await start(Number(new URL(gateway.url).port));
  await bob.getByRole('alert').filter({ hasText: 'Not saved' }).getByRole('button', { name: 'Retry' }).click();
  const review = { tenant: 'acme', rating: 'bad', comment: 'Typed while it was down', author: 'bob' };
  await eventually(async () => assert.deepEqual((await stored('call-7'))[0], review));
});

test('a viewer on a phone sees the output, and can change nothing', async (t) => {
  const viewer = await signIn(t, 'viewer', '/calls?call=call-999', { viewport: { width: 360, height: 700 } });
  const { x, width } = await viewer.locator('mcpi-result').boundingBox();
  assert.ok(x >= 0 && x + width <= 360, `${x} + ${width}`);
  for (const name of ['Good', 'Bad', 'Rerun', 'Delete']) assert.equal(await button(viewer, name).count(), 0);
  const data = { review: { rating: 'bad', comment: '' }, previous: { rating: null, comment: '' } };
  assert.equal(
    (await viewer.request.put(`${gateway.url}/api/calls/call-1/review?user=viewer`, { data })).status(),
    403,
  );
});
