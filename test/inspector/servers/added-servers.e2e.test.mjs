import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { eventually, startOpen, tempFolder } from '../../support/cli.mjs';
import { button, newProfile, pickTool, showView, violations, visit } from '../../support/page.mjs';
import { serveAuthorization, visit as signIn } from '../../support/servers/oauth.mjs';
import { serveSdk1 } from '../../support/servers/sdk1.mjs';
import { serveSdk2 } from '../../support/servers/sdk2.mjs';
import { serveApp } from '../../support/servers/apps.mjs';

async function serversView(t) {
  const page = await visit(await newProfile(t), (await startOpen(t, tempFolder())).url);
  await showView(page, 'Servers');
  return page;
}

async function submit(page, fields) {
  for (const [name, value] of Object.entries(fields)) await page.getByRole('textbox', { name }).fill(value);
  await button(page, 'Connect').click();
}

const card = (page, name) => page.getByRole('listitem').filter({ has: page.getByRole('heading', { name }) });
const hasStatus = (page, name, status) => card(page, name).getByText(status, { exact: true }).waitFor();

test('editing a server asks first while a call to it runs', async (t) => {
  const { url } = await serveApp(t);
  const page = await serversView(t);
  await submit(page, { URL: url, Name: 'old' });
  await hasStatus(page, 'old', 'connected');
  const isCall = (request) => request.postData()?.includes('tools/call');
  await page.route(url, (route) => isCall(route.request()) || route.continue());
  await showView(page, 'Tools');
  await pickTool(page, 'peek');
  await Promise.all([page.waitForRequest(isCall), button(page, 'Execute').click()]);
  await showView(page, 'Servers');
  await button(page, 'Edit old').click();
  await submit(page, { Name: 'new' });
  const asked = page.getByRole('alertdialog', { name: 'old has not answered peek.' });
  await asked.waitFor();
  await hasStatus(page, 'old', 'connected');
  await button(asked, 'Reconnect anyway').click();
  await hasStatus(page, 'new', 'connected');
});

test('added servers come back after a reload, and their secrets do not', async (t) => {
  const guard = ({ headers }, response) =>
    headers['x-key'] !== 'CANARY-42' && response.writeHead(403).end(`Bad key ${headers['x-key']}`);
  const open = await serveSdk2(t, { cors: true });
  const locked = await serveSdk1(t, { cors: true, guard });
  const page = await serversView(t);

  for (const [fields, cause] of [
    [{ URL: 'localhost:3000' }, 'must start with http'],
    [{ URL: open.url, Headers: 'CANARY-42' }, 'Line 1 of the headers'],
  ]) {
    await submit(page, fields);
    await page.getByRole('alert').getByText(cause).waitFor();
  }
  await submit(page, { URL: open.url, Headers: '' });
  await hasStatus(page, 'sdk2', 'connected');
  await submit(page, { URL: locked.url, Name: 'sdk2' });
  await page.getByRole('alert').getByText('already in the list').waitFor();

  await submit(page, { URL: `${locked.url}?key=CANARY-43`, Name: 'locked', Headers: 'X-Key: CANARY-41' });
  await page.getByRole('alert').getByText('HTTP 403: Bad key [hidden]').waitFor();
  assert.deepEqual(await violations(page), []);
  await button(page, 'Edit URL and headers').click();
  await submit(page, { Headers: 'X-Key: CANARY-42' });
  await hasStatus(page, 'locked', 'connected');

  await showView(page, 'Log');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export log').click()]);
  const log = readFileSync(await download.path(), 'utf8');
  assert.ok(
    log
      .trim()
      .split('\n')
      .some((line) => JSON.parse(line).title.startsWith('tools/list')),
  );
  assert.doesNotMatch(log + (await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))), /CANARY/);

  await page.reload();
  await showView(page, 'Servers');
  await hasStatus(page, 'sdk2', 'connected');
  await hasStatus(page, 'locked', 'disconnected');
  await button(card(page, 'locked'), 'Connect locked').click();
  assert.equal(await page.getByRole('textbox', { name: 'Headers' }).inputValue(), 'X-Key: ');
  await submit(page, { Headers: 'X-Key: CANARY-42' });
  await hasStatus(page, 'locked', 'connected');

  await button(page, 'Remove sdk2').click();
  await page.reload();
  await showView(page, 'Servers');
  await card(page, 'locked').waitFor();
  assert.equal(await card(page, 'sdk2').count(), 0);
});

test('after a reload, a server keeps the name that it reported, and asks for its header before any request', async (t) => {
  const { url, requests } = await serveSdk2(t, { cors: true });
  const page = await serversView(t);
  await submit(page, { URL: url, Headers: 'X-Key: CANARY-42' });
  await hasStatus(page, 'sdk2', 'connected');
  await page.reload();
  await showView(page, 'Servers');
  await hasStatus(page, 'sdk2', 'disconnected');
  const call = () =>
    page.locator('mcp-inspector').evaluate(({ inspector }) => inspector.callTool({ server: 'sdk2', tool: 'echo' }));
  await assert.rejects(call(), /enter the header X-Key again/);
  await button(page, 'Edit URL and headers').click();
  await submit(page, { Headers: 'X-Key: CANARY-42' });
  assert.equal((await call()).status, 'completed');
  assert.ok(requests.every(({ headers }) => headers['x-key']));
});

for (const [line, serve] of Object.entries({ '1.x': serveSdk1, '2.x': serveSdk2 })) {
  test(`a resource on SDK ${line} is followed, also after reconnecting`, async (t) => {
    const page = await serversView(t);
    await submit(page, { URL: (await serve(t, { cors: true })).url, Name: 'notes' });
    await showView(page, 'Resources');
    await page.getByRole('option', { name: 'note://one' }).click();
    await page.getByRole('group', { name: 'Contents' }).getByText('A note').waitFor();
    await button(page, 'Follow updates').click();
    const status = page.getByText(/^Read at/);
    const updates = async () => Number(/(\d+) update/.exec(await status.innerText())?.[1] ?? 0);
    const touchUntilHeard = async () => {
      const before = await updates();
      await eventually(async () => {
        await page
          .locator('mcp-inspector')
          .evaluate(({ inspector }) => inspector.callTool({ server: 'notes', tool: 'touch' }));
        assert.ok((await updates()) > before);
      });
    };
    await touchUntilHeard();
    await showView(page, 'Servers');
    await button(card(page, 'notes'), 'Reconnect notes').click();
    await showView(page, 'Resources');
    await touchUntilHeard();
  });
}

test('a sign-in shows while it waits', async (t) => {
  const { guard } = await serveAuthorization(t);
  const { url, stderr } = await startOpen(t, tempFolder(), ['--name', 'vault', (await serveSdk1(t, { guard })).url]);
  const page = await visit(await newProfile(t), url);
  const notice = page.getByText('vault is waiting for you to sign in');
  await notice.waitFor();
  await signIn(await eventually(() => /sign in: (\S+)/.exec(stderr())[1]));
  await page.getByRole('option').first().waitFor();
  assert.equal(await notice.count(), 0);
});
