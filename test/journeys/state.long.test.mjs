import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { cpSync } from 'node:fs';
import { test } from 'node:test';
import { cartProject, flagCart, openShop } from '../support/cart-project.mjs';
import { askAgent, CLI, connectAgent, eventually, runCli, tempFolder } from '../support/cli.mjs';
import { button, rows, showView, violations, notice, typeJson } from '../support/page.mjs';
import { POLICY, shopEntry } from '../support/shop-project.mjs';

const SCRATCH = { [POLICY]: { scratch: { shop: {} } } };
const FIX = ['.length })', '.length * 5 })'];
const TESTS = '.mcp-inspector/tests';

async function showFlagged(page) {
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  return page.locator('mcp-flagged');
}

test('flag, fix, save a test, break it again, and be told', async (t) => {
  const shop = await openShop(t, SCRATCH, ['--watch']);
  const { page, root, edit, read } = shop;
  await shop.measured(await flagCart(shop));
  const list = await showFlagged(page);
  const path = `${TESTS}/get-cart-the-total-is-5.json`;

  await button(list, 'Save as test').click();
  await list.locator('mcpi-save-test').getByText('Not proven. It passes on the flagged answer too').waitFor();
  edit(...FIX);
  await notice(page, 'server.mjs was saved. 1 changed, 1 holds.').waitFor();
  await button(list, 'Save as test').click();
  await list.locator('mcpi-save-test').getByText('Proven: it passed twice, and fails on the flagged answer.').waitFor();
  assert.deepEqual(JSON.parse(read(path)).steps, [
    { tool: 'create_cart', input: {}, expect: { text: 'Created cart **<id:cart>*<any>' } },
    { tool: 'add_item', input: { cart: '${cart}' } },
    { tool: 'get_cart', input: { cart: '${cart}' }, expect: { like: { cart: '<id:cart>', total: 5 } } },
  ]);
  assert.deepEqual(await violations(page), []);
  const copy = tempFolder();
  cpSync(root, copy, { recursive: true });
  assert.equal((await runCli(['test'], { cwd: copy })).code, 0);

  await button(list, 'Good').click();
  await list.getByText('Nothing is flagged.').waitFor();
  edit("'tr_'", "'tr_' ");
  await notice(page, 'server.mjs was saved. 2 hold.').waitFor();
  edit(...FIX.toReversed());
  await notice(page, 'server.mjs was saved. 1 regressed, 1 failed.').waitFor();
  await rows(list).getByText('regressed', { exact: true }).waitFor();
});

test('a save checks Good records without filling the history, and Save all makes a suite of them', async (t) => {
  const shop = await openShop(t, {}, ['--watch']);
  const { page, api, call, edit, root } = shop;
  const [{ id }, write] = [await call('report'), await call('create_cart')];
  for (const record of [id, write.id]) await api('rate', record, 'good');
  await shop.measured(id);
  await showFlagged(page);
  edit("'c_'", "'c_' ");
  await notice(page, 'server.mjs was saved. 1 holds, 1 waits.').waitFor();
  assert.equal((await api('getRecord', id)).lastRunAt, null);
  edit('report: [reads, () => ({ open: 2', 'report: [reads, () => ({ open: 3');
  await notice(page, 'server.mjs was saved. 1 regressed, 1 waits.').waitFor();

  // The test is of the answer that was rated, not of the one that regressed.
  await showView(page, 'Tests');
  await button(page, 'Save all as tests').click();
  await page.getByText('Saved 1 test, 0 proven; 1 left out.').waitFor();
  await page.getByText('create_cart may write, and shop is not scratch.').waitFor();
  edit('open: 3', 'open: 2');
  await notice(page, 'server.mjs was saved. 2 hold, 1 waits.').waitFor();
  await button(page, 'Save all as tests').click();
  await page.getByText('Saved 1 test, 1 proven; 1 left out.').waitFor();
  assert.match((await runCli(['test'], { cwd: root })).stdout, /1 test: 1 passed/);
});

test('the agent makes a proven test of a record, and a test that proves nothing says so', async (t) => {
  const shop = await openShop(t, SCRATCH);
  const id = await flagCart(shop);
  await Promise.all([shop.measured(id), shop.listed(id)]);
  const agent = await connectAgent(t, shop.root);
  const ask = (...request) => askAgent(agent, ...request);
  const idle = await ask('save_test', { name: 'Idle', test: { steps: [{ tool: 'report' }] } });
  const { note } = await ask('propose_fix', { id, note: 'Done', testId: idle.id });
  assert.match(note, /never makes the flagged call/);
  const list = await showFlagged(shop.page);
  await list.getByText(/Idle\s+Not proven.*proves nothing about this flag/s).waitFor();
  assert.equal(await list.locator('mcpi-record-links .dot.ok').count(), 0);

  // The flagged answer has the ids of another run. Those must not be why a test fails on it.
  const cart = { cart: '${cart}' };
  const steps = [
    { tool: 'create_cart', expect: { text: 'Created cart **<id:cart>**' } },
    { tool: 'add_item', input: cart },
    { tool: 'get_cart', input: cart, expect: { like: { cart: '<id:cart>', total: '<number>' } } },
  ];
  const loose = await ask('save_test', { name: 'Loose', test: { version: 2, record: id, steps } });
  assert.match(loose.reason, /passes on the flagged answer too/);

  shop.edit(...FIX);
  await ask('rerun_record', { id });
  const made = await ask('save_test', { record: id });
  assert.deepEqual([made.id, made.proven, made.reason], ['get-cart-the-total-is-5', true, undefined]);
  assert.deepEqual(await ask('propose_fix', { id, note: 'Done', testId: made.id }), { ok: true });
  await list.getByText('Proven: it passed twice, and fails on the flagged answer.').waitFor();

  const filled = await ask('save_test', { name: 'Filled', fill: true, test: { steps: [{ tool: 'report' }] } });
  assert.equal(filled.proven, true);
  assert.deepEqual((await ask('get_test', { id: 'filled' })).test.steps[0].expect, {
    like: { open: 2, trace: 'tr_<id:trace>', at: '<now>' },
  });
});

test('Flagged can pick calls for one scenario after another, also with Shift', async (t) => {
  const { page, api, call, read } = await openShop(t, SCRATCH);
  const made = await call('create_cart');
  const [cart] = /c_\w+/.exec(made.output[0].text);
  for (const { id } of [made, await call('add_item', { cart }), await call('get_cart', { cart })])
    await api('rate', id, 'bad');
  const list = await showFlagged(page);
  await rows(list).nth(2).waitFor();
  for (const name of ['first', 'second']) {
    await rows(list)
      .first()
      .locator('.toggle')
      .click({ modifiers: ['ControlOrMeta'] });
    await rows(list)
      .last()
      .locator('.toggle')
      .click({ modifiers: ['Shift'] });
    await list.getByText('3 calls selected').waitFor();
    await button(list, 'Save as one test').click();
    await list.getByRole('textbox', { name: 'Test name' }).fill(name);
    await typeJson(list, 'Expectation of step 2', '{"like":{"count":1}}');
    await typeJson(list, 'Expectation of step 3', '{"at":{"$.total":5}}');
    await button(list, 'Save test').click();
    await list.locator('mcpi-save-test').getByText('It fails, as it should until the bug is fixed. Step 3').waitFor();
    assert.deepEqual(JSON.parse(read(`${TESTS}/${name}.json`)).steps[2].input, { cart: '${cart}' });
  }
});

test('a verdict on other data than the rating saw is unknown', async (t) => {
  const shop = await openShop(t, { 'fixtures/rows.json': [] });
  const { id } = await shop.call('report');
  await shop.api('rate', id, 'bad');
  await Promise.all([shop.measured(id), shop.listed(id)]);
  shop.write(POLICY, { scratch: { shop: { fixture: 'fixtures' } } });
  shop.edit('open: 2', 'open: 0');
  const { change, reason } = await askAgent(await connectAgent(t, shop.root), 'rerun_record', { id });
  assert.deepEqual([change, /fixture or its data folder has changed/.test(reason)], ['unknown', true]);
});

test('`test --watch` reruns the tests that a save can affect, and sends no write', async (t) => {
  const report = (server) => ({ server, steps: [{ tool: 'report', expect: { at: { '$.open': 2 } } }] });
  const { root, read, write, edit, journal } = cartProject(
    {
      [`${TESTS}/one.json`]: report('shop'),
      [`${TESTS}/two.json`]: report('other'),
      [`${TESTS}/writes.json`]: { server: 'shop', steps: [{ tool: 'create_cart' }] },
    },
    { shop: shopEntry('shop'), other: shopEntry('other', {}, 'other.mjs') },
  );
  write('other.mjs', read('server.mjs'));
  const child = spawn(process.execPath, [CLI, 'test', '--watch'], { cwd: root });
  t.after(() => child.kill());
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  const prints = (pattern) => eventually(() => assert.match(output, pattern));
  await prints(/WAIT {2}writes .*"scratch":\{"shop"[^]*2 hold, 1 waits\. Watching for saves\.\n$/);
  edit('open: 2', 'open: 3');
  await prints(/server\.mjs was saved\.\nFAIL {2}one[^]*1 failed, 1 waits\. Watching for saves\.\n$/);
  write(`${TESTS}/two.json`, { server: 'other', steps: [{ tool: 'report' }] });
  await prints(/two\.json was saved\.\n1 holds\. Watching for saves\.\n$/);
  assert.deepEqual([...new Set(journal())], ['report']);
});
