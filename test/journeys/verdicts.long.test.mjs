import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { cartProject, flagCart, openShop } from '../support/cart-project.mjs';
import { askAgent, connectAgent, eventually, runCli } from '../support/cli.mjs';
import { button, showView, violations } from '../support/page.mjs';
import { POLICY } from '../support/shop-project.mjs';

test('a rating costs two control runs, and then only a real change counts, for the panel and the agent', async (t) => {
  const shop = await openShop(t);
  const { page, api, call, journal } = shop;
  const [{ id }, { id: unhinted }] = [await call('report'), await call('unhinted')];
  await api('rate', id, 'bad');
  await api('rate', unhinted, 'bad');
  await Promise.all([shop.measured(id), shop.listed(unhinted)]);
  assert.deepEqual(journal(), ['report', 'unhinted', 'report', 'report']);
  assert.deepEqual(
    (await api('stats')).map(({ calls }) => calls),
    [1, 1],
  );
  assert.equal((await api('rerun', id)).change, 'volatile');
  const { change, reason } = await api('rerun', unhinted);
  assert.deepEqual([change, journal().length], ['unknown', 6]);
  assert.match(reason, /\$\.trace may be noise.*unhinted may write/);

  // The entry lets its control runs be made.
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  await page.getByText('Unknown: 1 difference').waitFor();
  assert.deepEqual(await violations(page), []);
  await button(page.locator('mcp-flagged'), 'This call only reads').click();
  await page.locator('mcp-flagged .verdict.volatile').nth(1).waitFor();

  shop.edit('open: 2', 'open: 3');
  const agent = await connectAgent(t, shop.root);
  assert.deepEqual(await askAgent(agent, 'rerun_record', { id }), {
    status: 'completed',
    change: 'changed',
    diff: '~ $.open: 2 -> 3\nNoise in 2 places: $.trace (varies between control runs); $.at (a time of the run)',
  });
  assert.equal((await askAgent(agent, 'inspector_records', { id })).records[0].change, 'changed');
  await page.locator('mcp-flagged .verdict.changed').waitFor();

  // With no evidence from before the edit, the trace may be the edit's doing.
  shop.edit('open: 3', 'open: 2');
  rmSync(join(shop.root, '.mcp-inspector/evidence'), { recursive: true });
  assert.match((await askAgent(agent, 'rerun_record', { id })).reason, /first seen after the code changed/);
});

test('a call that is rated while its server is stopped gets its control runs once that is back', async (t) => {
  const shop = await openShop(t);
  const { page, api, call } = shop;
  // Once a process is gone, only code that is ten seconds older than its session counts as what it ran.
  await sleep(10_000);
  await button(page, 'Restart shop').first().click();
  const { id } = await call('report');
  await showView(page, 'Servers');
  await button(page, 'Disconnect shop').click();
  await api('rate', id, 'good');
  await eventually(() => shop.read(`.mcp-inspector/evidence/${id}.json`));
  await button(page, 'Start shop').first().click();
  await Promise.all([shop.measured(id), shop.listed(id)]);
  shop.edit('open: 2', 'open: 1 + 1');
  const { change } = await askAgent(await connectAgent(t, shop.root), 'rerun_record', { id });
  assert.equal(change, 'volatile');
});

test("the verdict on an agent's rerun is the same after a reload, and when the panel was closed meanwhile", async (t) => {
  const shop = await openShop(t);
  const { page, api, call } = shop;
  const { id } = await call('report');
  await api('rate', id, 'good');
  await shop.measured(id);
  const address = page.url();
  await page.goto('about:blank');
  // Only the agent's further runs show that the number has begun to vary.
  shop.edit('open: 2', 'open: 1000 + Math.floor(Math.random() * 1e9)');
  const { change, reason } = await askAgent(await connectAgent(t, shop.root), 'rerun_record', { id });
  assert.equal(change, 'unknown');
  await page.goto(address);
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  await page.getByText(reason).waitFor();

  // With no bridge, the folder is never linked.
  await page.routeWebSocket(/./, (socket) => socket.close());
  await page.reload();
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  await page.getByText(reason).waitFor();
});

test('on a scratch server a rerun replays the setup that it needs', async (t) => {
  const shop = await openShop(t, { [POLICY]: { scratch: { shop: {} } } });
  const { page, api } = shop;
  const id = await flagCart(shop);
  const { setup } = await shop.measured(id);
  assert.deepEqual(
    setup.map(({ call }) => call.toolName),
    ['create_cart', 'add_item'],
  );
  assert.equal((await api('rerun', id)).change, 'volatile');

  shop.edit('.length })', '.length * 5 })');
  await shop.listed(id);
  const agent = await connectAgent(t, shop.root);
  const { change, diff } = await askAgent(agent, 'rerun_record', { id });
  assert.deepEqual([change, diff], ['changed', '~ $.total: 1 -> 5\nNoise in 1 place: $.cart (an id from the setup)']);

  // The accepted answer has ids of its own, and a setup that gave them.
  await api('rerun', id);
  await api('rate', id, 'good');
  assert.equal((await api('rerun', id)).change, 'volatile');

  await page.getByRole('tab', { name: /^Flagged/ }).click();
  shop.edit('.length * 5 })', '.length })');
  assert.equal((await api('rerun', id)).regressed, true);
  await page.getByText('Setup: create_cart, add_item').waitFor();

  shop.edit("'Created cart **' + id + '**'", 'id.missing.field');
  assert.match(
    (await askAgent(agent, 'rerun_record', { id })).reason,
    /^The call was not sent\. Its setup could not be replayed\. Step 1 \(create_cart\)/,
  );
});

test('on any other server, an answer that a restart loses is unknown until the user has its setup replayed', async (t) => {
  const shop = await openShop(t);
  const { page, journal } = shop;
  const id = await flagCart(shop);
  await Promise.all([shop.measured(id), shop.listed(id)]);
  shop.edit('.length })', '.length * 5 })');
  const { change, reason } = await askAgent(await connectAgent(t, shop.root), 'rerun_record', { id });
  assert.equal(change, 'unknown');
  assert.match(reason, /depends on earlier calls/);
  assert.equal(journal().filter((tool) => tool === 'add_item').length, 1);

  await page.getByRole('tab', { name: /^Flagged/ }).click();
  await page.getByText('Setup: create_cart, report, add_item').click();
  await button(page, 'Leave report out of the setup').click();
  await page.getByText('Setup: create_cart, add_item').waitFor();
  await button(page, 'Replay them and rerun').click();
  await button(page, 'Run anyway').click();
  await page.locator('mcp-flagged .verdict.changed').waitFor();
  assert.equal(journal().filter((tool) => tool === 'add_item').length, 2);
});

test('`test --update` leaves open what varies, and pins the rest', async () => {
  const path = '.mcp-inspector/tests/report.json';
  const { root, read } = cartProject({ [path]: { steps: [{ tool: 'report', expect: { like: {} } }] } });
  assert.equal((await runCli(['test', '--update'], { cwd: root })).code, 0);
  assert.deepEqual(JSON.parse(read(path)), {
    version: 2,
    steps: [{ tool: 'report', expect: { like: { open: 2, trace: 'tr_<inline>', at: '<now>' } } }],
  });
  assert.equal((await runCli(['test'], { cwd: root })).code, 0);
});
