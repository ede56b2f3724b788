import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, EVERYTHING, startOpen, tempFolder } from '../support/cli.mjs';
import {
  button,
  diskProfile,
  execute,
  flag,
  newProfile,
  pickTool,
  recordsIn,
  rows,
  section,
  showView,
  visit,
} from '../support/page.mjs';
import { serveRaw } from '../support/servers/raw.mjs';
import { inspectorOf, pageWith, serveSite } from '../support/site.mjs';

const SLOW = { tool: 'trigger-long-running-operation', input: { duration: 600, steps: 600 } };
const panelInspector = (page) => page.evaluateHandle(() => document.querySelector('mcp-inspector').inspector);

async function connectedPanel(profile, url) {
  const page = await visit(profile, url);
  await page.getByRole('option').first().waitFor();
  await page.getByText('Synced').waitFor();
  return Object.assign(page, { inspector: await panelInspector(page) });
}

/** Kills the tab's process, so that no handler of ours gets to run. */
async function crash(page) {
  const session = await page.context().newCDPSession(page);
  const crashed = page.waitForEvent('crash');
  await Promise.race([crashed, Promise.allSettled([session.send('Page.crash')])]);
  await crashed;
}

test('a tab killed during a call leaves the call as lost, and its session closed', async (t) => {
  const { url } = await startOpen(t, tempFolder(), ['--', process.execPath, EVERYTHING]);
  const profile = await newProfile(t);
  const [watcher, victim] = [await connectedPanel(profile, url), await connectedPanel(profile, url)];
  await victim.inspector.evaluate((inspector, call) => void inspector.callTool(call), SLOW);
  await showView(watcher, 'History');
  await rows(watcher).getByRole('img', { name: 'Running' }).waitFor();
  await crash(victim);
  await rows(watcher).getByRole('img', { name: 'Connection lost' }).waitFor();
  await showView(watcher, 'Sessions');
  await eventually(async () =>
    assert.match((await watcher.locator('tbody tr').allInnerTexts()).join(), /^\s*Closed[^]*,\s*Active/),
  );
});

test('a tab killed during a sync loses no rating, and holds no lock', async (t) => {
  const root = tempFolder();
  const { url } = await startOpen(t, root);
  const profile = await newProfile(t);
  const victim = await connectedPanel(profile, url);
  const writing = victim.waitForEvent('console', (message) => message.text() === 'held');
  await victim.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      return JSON.parse(text).method === 'patchIfUnchanged' ? console.log('held') : send.call(this, text);
    };
  });
  await victim.inspector.evaluate(async (inspector) => {
    await inspector.rate(
      (await inspector.callTool({ tool: 'search_products', input: { query: '' } })).id,
      'bad',
      'acknowledged',
    );
  });
  await writing;
  await crash(victim);
  await visit(profile, url);
  await eventually(() => assert.equal(recordsIn(root)[0].comment, 'acknowledged'));
});

test('a server killed during a call fails that call, and comes back for the next', async (t) => {
  const root = tempFolder({ 'pid.cjs': "require('fs').writeFileSync(__dirname + '/pid', String(process.pid))" });
  const { url } = await startOpen(t, root, ['--', process.execPath, '--require', join(root, 'pid.cjs'), EVERYTHING]);
  const page = await connectedPanel(await newProfile(t), url);
  const pending = page.inspector.evaluate((inspector, call) => inspector.callTool(call), SLOW);
  await showView(page, 'History');
  await rows(page).waitFor();
  process.kill(Number(readFileSync(join(root, 'pid'), 'utf8')), 'SIGKILL');
  const { failure, error } = await pending;
  assert.deepEqual([failure, /SIGKILL/.test(error.message)], ['connection-lost', true]);
  const next = await page.inspector.evaluate((inspector) =>
    inspector.callTool({ tool: 'echo', input: { message: 'hi' } }),
  );
  assert.equal(next.status, 'completed');
});

test('a tab from an earlier launch keeps its history, says how to reconnect, and catches up', async (t) => {
  const root = tempFolder();
  const first = await startOpen(t, root);
  const page = await connectedPanel(await newProfile(t), first.url);
  assert.doesNotMatch(page.url(), /token/);
  await pickTool(page, 'search_products');
  const row = await execute(page, { query: 'mug' });
  await first.stop();
  await flag(page, row, 'Flagged while it was away');
  await page.getByText(/Sync failed.*is not running.*To reconnect/).waitFor();

  const second = await startOpen(t, root);
  await page.reload();
  await page
    .getByRole('alert')
    .getByText(/lacks the token.*To reconnect/)
    .waitFor();
  await section(page, 'Flagged').getByText('Flagged while it was away').waitFor();
  await page.goto(second.url);
  await eventually(() => assert.equal(recordsIn(root)[0].comment, 'Flagged while it was away'));
  await execute(page, { query: 'beans' });
});

test('a tab whose socket breaks gets its server and its folder back by itself', async (t) => {
  const root = tempFolder();
  const { url } = await startOpen(t, root);
  const profile = await newProfile(t);
  await profile.addInitScript(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (text) {
      send.call((window.lastSocket = this), text);
    };
  });
  const page = await connectedPanel(profile, url);
  await Promise.all([page.waitForEvent('websocket'), page.evaluate(() => window.lastSocket.close())]);
  await eventually(() =>
    page.inspector.evaluate(async (inspector) => {
      const { id, status } = await inspector.callTool({ tool: 'search_products', input: { query: 'mug' } });
      if (status !== 'completed') throw new Error(status);
      await inspector.rate(id, 'bad', 'after the break');
    }),
  );
  await eventually(() => assert.equal(recordsIn(root)[0].comment, 'after the break'));
});

test('three tabs and a second profile, all changing one file at once, end up the same', async (t) => {
  const root = tempFolder();
  const { url } = await startOpen(t, root);
  const profile = await newProfile(t);
  const tabs = [];
  for (const owner of [profile, profile, profile, await newProfile(t)]) tabs.push(await connectedPanel(owner, url));
  const flagTwo = async (inspector, name) => {
    const call = () => inspector.callTool({ tool: 'search_products', input: { query: name } });
    return [(await inspector.rate((await call()).id, 'bad')).id, (await inspector.rate((await call()).id, 'bad')).id];
  };
  const ids = (await Promise.all(tabs.map((tab, index) => tab.inspector.evaluate(flagTwo, `tab ${index}`)))).flat();
  const stateOf = (tab) =>
    tab.inspector.evaluate((inspector) => inspector.sync().then((sync) => sync.exportText())).then(JSON.parse);
  const allAgreeOn = (count) =>
    eventually(async () => {
      const file = JSON.parse(readFileSync(join(root, '.vscode/inspector-records.json'), 'utf8'));
      assert.equal(file.records.search_products.length, count);
      for (const tab of tabs) assert.deepEqual(await stateOf(tab), file);
    }, 60_000);
  await allAgreeOn(8);

  await Promise.all([
    tabs[0].inspector.evaluate(
      (inspector, all) => Promise.all([inspector.rerun(all[7]), inspector.rate(all[6], 'good')]),
      ids,
    ),
    tabs[1].inspector.evaluate(async (inspector, all) => (await inspector.reviewing()).move(all[5], all[0]), ids),
    tabs[2].inspector.evaluate(async (inspector, all) => void (await inspector.reviewing()).delete([all[1]]), ids),
    tabs[3].inspector.evaluate(
      async (inspector, all) =>
        Promise.all([(await inspector.reviewing()).comment(all[7], 'mine'), inspector.rerun(all[1])]),
      ids,
    ),
  ]);
  await allAgreeOn(7);
  const byId = Object.fromEntries(recordsIn(root).map((record) => [record.id, record]));
  assert.deepEqual(
    [byId[ids[7]].comment, typeof byId[ids[7]].lastRunAt, byId[ids[6]].rating],
    ['mine', 'string', 'good'],
  );
  assert.equal(byId[ids[5]].priority + 1, byId[ids[0]].priority);
});

test('with storage full, a call still gives its result and the user is told', async (t) => {
  const [server, site] = [
    await serveRaw(t, { cors: true }),
    await serveSite(t, { '/index.html': pageWith('<mcp-history></mcp-history>') }),
  ];
  const profile = await diskProfile(t);
  const page = await profile.newPage();
  await (
    await profile.newCDPSession(page)
  ).send('Storage.overrideQuotaForOrigin', { origin: site.origin, quotaSize: 200_000 });
  await page.goto(site.origin);
  const status = await (
    await inspectorOf(page)
  ).evaluate(async (inspector, url) => {
    await inspector.connect({ url });
    // Random, since the browser compresses what it stores.
    const noise = Array.from({ length: 200_000 }, () => Math.random().toString(36)).join('');
    return (await inspector.callTool({ tool: 'mirror', input: { noise } })).status;
  }, server.url);
  assert.equal(status, 'completed');
  await page.getByRole('alert').getByText('storage is full').waitFor();
});

test("a header's value reaches no store, file, console line or event", async (t) => {
  const CANARY = 'CANARY-42';
  let isRefusing = false;
  const guard = (request, response) => isRefusing && response.writeHead(422).end(`Bad key ${request.headers['x-key']}`);
  const server = await serveRaw(t, { cors: true, guard });
  const headers = { 'X-Key': CANARY };
  const root = tempFolder();
  const config = join(
    tempFolder({ 'mcp.json': JSON.stringify({ servers: { bridged: { url: server.url, headers } } }) }),
    'mcp.json',
  );
  const open = await startOpen(t, root, ['--config', config]);
  const profile = await newProfile(t);
  const seen = [];
  profile.on('console', (message) => seen.push(message.text()));
  await profile.addInitScript(() =>
    addEventListener('mcp-telemetry', ({ detail }) => console.log(JSON.stringify(detail))),
  );
  const page = await connectedPanel(profile, open.url);
  await page.inspector.evaluate((inspector, target) => inspector.connect(target), {
    name: 'direct',
    url: `${server.url}?key=${CANARY}`,
    headers,
  });
  for (isRefusing of [false, true]) {
    for (const name of ['bridged', 'direct']) {
      await page.inspector.evaluate(
        async (inspector, to) => inspector.rate((await inspector.callTool({ server: to, tool: 'mirror' })).id, 'bad'),
        name,
      );
    }
  }
  await eventually(() =>
    assert.equal(recordsIn(root).filter(({ error }) => /HTTP 422: Bad key \[hidden\]/.test(error?.message)).length, 2),
  );
  await showView(page, 'History');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export calls').click()]);
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const everything = [
    JSON.stringify(await profile.storageState({ indexedDB: true })),
    await page.inspector.evaluate(({ core }) =>
      JSON.stringify([core.page.services.get('log').entries, sessionStorage]),
    ),
    readFileSync(await download.path(), 'utf8'),
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')),
    ...seen,
    open.stderr(),
  ].join('\n');
  assert.match(everything, /run-failed/);
  assert.ok(server.requests.every((request) => request.headers['x-key'] === CANARY));
  assert.equal(everything.includes(CANARY), false);
});
