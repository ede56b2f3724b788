// An app's guards, against servers of our own on loopback.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../../../support/cli.mjs';
import { appIn } from '../../../support/example-apps.mjs';
import { button, newProfile, pickTool, rows, showView, typeArguments, visit } from '../../../support/page.mjs';
import { serveApp } from '../../../support/servers/apps.mjs';
import { serveHttp } from '../../../support/servers/http.mjs';
import { inspectorOf, pageWith, serveSite } from '../../../support/site.mjs';

async function setUp(t, siteOptions) {
  const server = await serveApp(t);
  const html = pageWith(`<mcp-inspector server="${server.url}"></mcp-inspector>`);
  const site = await serveSite(t, { '/index.html': html }, siteOptions);
  const profile = await newProfile(t);
  const page = await visit(profile, site.origin);
  await pickTool(page, 'show');
  const body = appIn(page).locator('body');
  const view = page.locator('mcpi-app:visible');
  return {
    server,
    site,
    page,
    profile,
    view,
    async execute() {
      await button(page, 'Execute').click();
      await button(view, 'Start app').click();
    },
    inApp: (script, argument) => body.evaluate(script, argument),
    ask: (method, params) => body.evaluate((_, request) => window.ask(...request), [method, params]),
    told: (what) =>
      eventually(async () => (await body.evaluate((_, key) => window.told[key], what)) ?? assert.fail(what)),
  };
}

const serveOutside = (t) => serveHttp(t, (_request, response) => response.end('outside'), { cors: true });
const fetches = (_body, url) => fetch(url).then(Boolean, () => false);

test('an app gets its call, follows theme and size, and its traffic is in the log', async (t) => {
  const { server, page, view, execute, inApp, ask, told } = await setUp(t);
  await typeArguments(page, '{"n": 1}');
  await execute();
  assert.deepEqual((await told('tool-result')).content, [{ type: 'text', text: 'Plain show' }]);
  assert.deepEqual(await told('tool-input'), { arguments: { n: 1 } });
  assert.deepEqual(server.capabilities.extensions['io.modelcontextprotocol/ui'], {
    mimeTypes: ['text/html;profile=mcp-app'],
  });
  const { theme, containerDimensions } = (await told('initialize')).hostContext;
  assert.equal(theme, 'light');

  await page.evaluate(() => (document.documentElement.style.colorScheme = 'dark'));
  await eventually(async () => {
    const change = await told('host-context-changed');
    assert.deepEqual(
      [change.theme, change.styles?.variables['--color-background-primary']],
      ['dark', 'rgb(28, 30, 34)'],
    );
  });
  await page.setViewportSize({ width: 1200, height: 900 });
  await eventually(async () =>
    assert.ok((await told('host-context-changed')).containerDimensions.width < containerDimensions.width),
  );
  await inApp(() => window.tell('ui/notifications/size-changed', { height: 123 }));
  await eventually(async () => assert.equal((await view.locator('iframe').boundingBox()).height, 123));

  assert.deepEqual(await ask('ui/message', { role: 'user', content: [{ type: 'text', text: 'For the model' }] }), {});
  await button(view, 'Stop app').click();
  await view.getByText('Plain show').waitFor();
  await showView(page, 'Log');
  for (const text of ['For the model', 'ui/resource-teardown']) {
    await page.getByRole('searchbox', { name: 'Search the log' }).fill(text);
    await page.getByRole('option').filter({ hasText: 'apps app' }).first().waitFor();
  }
});

test("none of a server's code runs in the page until the user starts its first app", async (t) => {
  const { server, page, view } = await setUp(t);
  await button(page, 'Execute').click();
  await view.getByText('could pass on what it is shown').waitFor();
  await button(view, 'Start app').waitFor();
  assert.equal(await view.locator('iframe').count(), 0);
  assert.ok(!server.requests.some(({ headers }) => headers['mcp-method'] === 'resources/read'));
});

test('an app keeps its state under Raw, and each of its calls can be rated beside it', async (t) => {
  const { page, view, execute, inApp, ask, told } = await setUp(t);
  const raw = button(page.locator('mcpi-result-pane'), 'Raw');
  await execute();
  await told('tool-result');
  await inApp(() => (window.kept = 'state'));
  await raw.click();
  await view.waitFor({ state: 'hidden' });
  await raw.click();
  assert.equal(await inApp(() => window.kept), 'state');

  await raw.click();
  await button(page, 'Execute').click();
  await view.waitFor();
  await eventually(async () => assert.equal(await inApp(() => window.kept), undefined));
  await told('tool-result');
  await ask('tools/call', { name: 'peek', arguments: {} });
  await button(page.getByRole('list', { name: "The app's calls" }), 'Bad').click();
  await page.getByRole('tab', { name: 'Flagged' }).click();
  const names = rows(page.locator('mcp-flagged')).locator('.name');
  await eventually(async () => assert.deepEqual(await names.allInnerTexts(), ['peek']));
});

test('an app reaches nothing but the origins that it declared and the user allowed', async (t) => {
  const { server, site, page, view, execute, inApp, told } = await setUp(t);
  const [declared, other] = [await serveOutside(t), await serveOutside(t)];
  server.resource._meta = { ui: { csp: { connectDomains: [declared.origin, site.origin] } } };
  await execute();
  await view.getByRole('group', { name: 'Outside origins' }).getByText(declared.origin).waitFor();
  await view.getByText("includes this page's own address").waitFor();
  assert.equal(await view.locator('iframe').count(), 0);
  await button(view, 'Start without them').click();
  await told('tool-result');
  assert.equal(await inApp(fetches, declared.origin), false);

  await button(view, 'Change').click();
  await button(view, 'Allow').click();
  await told('tool-result');
  const reached = (url) => inApp(fetches, `${url}/from-app`);
  assert.deepEqual(await Promise.all([declared, other, site].map(({ origin }) => reached(origin))), [
    true,
    false,
    false,
  ]);
  await view.getByText(`The app's policy (connect-src) blocked ${other.origin}`).waitFor();
  const outcomes = await inApp((_body, url) => {
    const attempts = [
      () => top.document,
      () => parent.document,
      () => top.sessionStorage,
      () => indexedDB.open('x'),
      () => document.cookie,
      () => (top.location.href = url),
      () => (parent.location.href = url),
    ];
    const outcomeOf = (attempt) => {
      try {
        return String(attempt());
      } catch ({ name }) {
        return name;
      }
    };
    new Image().src = url;
    return [origin, open(url), ...new Set(attempts.map(outcomeOf))];
  }, other.origin);
  assert.deepEqual(outcomes, ['null', null, 'SecurityError']);
  await inApp((_body, url) => void (location.href = url), other.origin);
  await view.getByText("The app's policy (frame-src) blocked").waitFor();
  assert.deepEqual([declared.requests.length, other.requests, page.url()], [1, [], `${site.origin}/`]);
  assert.ok(!site.requests.some(({ url }) => url === '/from-app'));
});

test("an app's calls and links pass the user, the tool's visibility, beforeCall and actions", async (t) => {
  const { server, page, profile, view, execute, ask, told } = await setUp(t);
  const call = (name) => ask('tools/call', { name, arguments: {} });
  const answered = async (request, name) => (await Promise.all([request, button(view, name).click()]))[0];
  await execute();
  await told('tool-result');
  assert.equal((await call('peek')).content[0].text, 'Plain peek');
  assert.match((await call('private')).message, /visibility/);
  assert.match((await call('elsewhere')).message, /lists no tool/);
  assert.match((await answered(call('wipe'), 'Refuse')).message, /did not allow/);
  assert.deepEqual(server.calls, ['show', 'peek']);
  await answered(call('wipe'), 'Allow once');
  await answered(call('wipe'), 'Allow while it runs');
  await call('wipe');

  const outside = await serveOutside(t);
  const link = (url) => ask('ui/open-link', { url });
  assert.match((await link('javascript:void 0')).message, /Only http/);
  assert.deepEqual(await answered(link(outside.origin), 'Refuse'), { isError: true });
  assert.deepEqual(outside.requests, []);
  const opening = [
    link(outside.url),
    profile.waitForEvent('page'),
    view.getByRole('link', { name: 'Open link' }).click(),
  ];
  const [answer, tab] = await Promise.all(opening);
  await tab.waitForURL(outside.url);
  assert.deepEqual([answer, await tab.evaluate(() => window.opener)], [{}, null]);
  await tab.close();

  await page.evaluate(async () => {
    (await import('/mcp-inspector-elements.js')).getInspector(undefined, { beforeCall: ({ tool }) => tool !== 'wipe' });
  });
  assert.match((await call('wipe')).message, /does not allow the call of wipe/);
  await page.locator('mcp-inspector').evaluate((panel) => panel.setAttribute('actions', 'rate'));
  assert.match((await call('peek')).message, /does not allow tool calls/);
  assert.deepEqual(server.calls, ['show', 'peek', 'wipe', 'wipe', 'wipe']);
});

test('in <mcp-call>, a stored call starts its app only on a click', async (t) => {
  const { server, page, told } = await setUp(t);
  await pickTool(page, 'peek');
  await page.getByRole('option').getByText('App only').waitFor();
  const id = await (
    await inspectorOf(page)
  ).evaluate(async (inspector) => (await inspector.callTool({ tool: 'show' })).id);
  await page.evaluate((html) => document.body.insertAdjacentHTML('beforeend', html), `<mcp-call call-id="${id}" open>`);
  const view = page.locator('mcp-call mcpi-app');
  await view.getByText('Plain show').waitFor();
  assert.ok(!server.requests.some(({ headers }) => headers['mcp-method'] === 'resources/read'));
  await button(view, 'Start app').click();
  assert.equal((await told('tool-result')).content[0].text, 'Plain show');
});

test('an app that cannot run gives the cause, beside the plain result', async (t) => {
  const { server, page, view, execute } = await setUp(t);
  const failsWith = async (cause) => {
    await view.getByRole('alert').filter({ hasText: cause }).waitFor();
    await view.getByText('Plain show').waitFor();
    assert.equal(await view.locator('iframe:visible').count(), 0);
  };
  server.resource = undefined;
  await execute();
  await failsWith(/ui:\/\/test\/app could not be read.*No such resource/);
  server.resource = { mimeType: 'text/html', text: '<p>' };
  await button(view, 'Start app').click();
  await failsWith('Its mimeType is text/html, and must be text/html;profile=mcp-app');

  await page.clock.install();
  server.resource = { blob: Buffer.from('<p>\n<script>reportError("Müde")</script>').toString('base64') };
  // The fault is the point here, so it must not count as one of the page.
  await page.addInitScript(() => addEventListener('error', (event) => event.preventDefault()));
  await button(view, 'Start app').click();
  await view.getByText('Müde (line 2)').waitFor();
  await page.clock.fastForward(10_000);
  await failsWith('The app has not started');
  await button(view, 'Stop app').click();

  await page.evaluate(() => {
    const policy = { httpEquiv: 'Content-Security-Policy', content: "frame-src 'none'" };
    document.head.append(Object.assign(document.createElement('meta'), policy));
  });
  await button(view, 'Start app').click();
  await failsWith(`It needs "frame-src 'self'"`);
});

test("a sandbox page that is served under the site's own policy is named as the cause", async (t) => {
  const headers = { 'content-security-policy': "script-src 'self'" };
  const { page, view, execute } = await setUp(t, { headers });
  await page.clock.install();
  await execute();
  await view.locator('iframe').waitFor({ state: 'attached' });
  await page.clock.fastForward(10_000);
  await view.getByText(/app-sandbox\.html did not answer.*no Content-Security-Policy/).waitFor();
});
