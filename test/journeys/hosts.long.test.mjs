import assert from 'node:assert/strict';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { CHROME_ARGS, chromePath } from '../../scripts/browser.mjs';
import { eventually, inRepo } from '../support/cli.mjs';
import { button, execute, flag, newProfile, pickTool, rows, section, showView, visit } from '../support/page.mjs';
import { serveRaw } from '../support/servers/raw.mjs';
import { pageWith, serveSite } from '../support/site.mjs';
import { viteBuild } from '../support/vite-build.mjs';

const REPLY = { texts: ['{"jsonrpc":"2.0","id":$ID,"result":{"content":[{"type":"text","text":"pong"}]}}'] };

async function panelSite(t, options = () => ({})) {
  const server = await serveRaw(t, { cors: true });
  const pages = { '/index.html': pageWith(`<mcp-inspector server="${server.url}"></mcp-inspector>`) };
  return { server, pages, site: await serveSite(t, pages, options(server)) };
}

/** Calls, flags, reruns, and looks at every view. */
async function usePanel(page) {
  await pickTool(page, 'reply');
  await flag(page, await execute(page, REPLY), 'A comment');
  await button(rows(section(page, 'Flagged')), 'Rerun').click();
  await button(page, 'Run anyway').click();
  await page.getByRole('group', { name: 'Latest output' }).getByText('pong').waitFor();
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    await eventually(async () => assert.deepEqual(await page.locator('p.loading:visible').allTextContents(), []));
  }
  await showView(page, 'Sessions');
  await page.getByRole('row', { name: /Active.*raw.* 2 / }).click();
  await page.getByRole('searchbox', { name: 'Search calls' }).fill('PONG');
  await page.getByText(/^2 calls$/).waitFor();
  assert.equal(await page.getByRole('alert').count(), 0);
}

const BUILDS = { '/bundle': () => inRepo('dist/browser'), 'the root entry': viteBuild };

for (const [entry, folderOf] of Object.entries(BUILDS)) {
  test(`${entry} runs under a strict CSP, and asks only for its own chunks and the named server`, async (t) => {
    const folder = await folderOf();
    const policy = ({ origin }) =>
      `default-src 'none'; script-src 'self'; img-src data:; connect-src ${origin}; require-trusted-types-for 'script'`;
    const { server, site } = await panelSite(t, (named) => ({
      folder,
      headers: { 'content-security-policy': policy(named) },
    }));
    const profile = await newProfile(t);
    const requested = new Set();
    profile.on('request', (request) => requested.add(new URL(request.url()).origin));
    await profile.addInitScript(() => {
      window.blocked = [];
      addEventListener('securitypolicyviolation', (event) =>
        window.blocked.push(`${event.violatedDirective} ${event.sourceFile}`),
      );
      addEventListener('error', (event) => window.blocked.push(event.message));
    });
    const page = await visit(profile, site.origin);
    await usePanel(page);
    assert.deepEqual(await page.evaluate(() => window.blocked), []);
    assert.deepEqual(requested, new Set([site.origin, server.origin]));
    // A host's own zod reads these settings too.
    assert.equal(await page.evaluate(() => 'jitless' in window.__zod_globalConfig), false);
  });
}

test('a pathological outputSchema pattern is stopped, and the page goes on', async (t) => {
  const outputSchema = { type: 'object', properties: { a: { pattern: '^(a+)+$' } } };
  const tool = { name: 'reply', inputSchema: { type: 'object' }, outputSchema };
  const page = await visit(await newProfile(t), (await panelSite(t)).site.origin);
  await page.route('**/mcp', async (route) => {
    if (route.request().postDataJSON()?.method !== 'tools/list') return route.continue();
    const response = await route.fetch();
    await route.fulfill({ response, json: { ...(await response.json()), result: { tools: [tool] } } });
  });
  await page.reload();
  await pickTool(page, 'reply');
  const reply = (text) => ({
    texts: [`{"jsonrpc":"2.0","id":$ID,"result":{"content":[],"structuredContent":{"a":"${text}"}}}`],
  });
  const result = page.getByRole('group', { name: 'Result' });
  await execute(page, reply(`${'a'.repeat(60)}!`));
  await result.getByText('patterns ran for over 1 s').waitFor();
  await execute(page, reply('aa!'));
  await result.getByText('does not match the pattern').waitFor();
});

test('a chunk that fails to load gives a message, and a retry that works', async (t) => {
  let isDown = true;
  const guard = (request, response) => isDown && /tool-runner/.test(request.url) && response.writeHead(503).end();
  const page = await visit(await newProfile(t), (await panelSite(t, () => ({ guard }))).site.origin);
  await pickTool(page, 'reply');
  const alert = page.getByRole('alert').filter({ hasText: 'The editor did not load' });
  await alert.waitFor();
  isDown = false;
  await button(alert, 'Try again').click();
  await execute(page, REPLY);
});

test('on plain http:// it works, keeps ratings, and says that they are not in the project', async (t) => {
  const { site } = await panelSite(t);
  // A name other than localhost is no secure context. The rule keeps it on loopback.
  const args = [...CHROME_ARGS, '--host-resolver-rules=MAP dashboard.test 127.0.0.1', '--no-proxy-server'];
  const browser = await chromium.launch({ executablePath: chromePath(), args });
  t.after(() => browser.close());
  const page = await visit(browser, site.origin.replace('127.0.0.1', 'dashboard.test'));
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await usePanel(page);
  await page.getByText('This page cannot link a folder').last().waitFor();
  await page.reload();
  await section(page, 'Flagged').getByText('A comment').waitFor();
});

test('in a frame that is denied IndexedDB it works, and says what will not be kept', async (t) => {
  const { site } = await panelSite(t, () => ({ headers: { 'access-control-allow-origin': '*' } }));
  const frame = `<iframe sandbox="allow-scripts" src="${site.origin}" width="1300" height="800"></iframe>`;
  const host = await serveSite(t, { '/index.html': frame });
  const page = await visit(await newProfile(t), host.origin.replace('127.0.0.1', 'localhost'));
  const inner = page.frameLocator('iframe');
  await usePanel(inner);
  await inner.getByText('will not be kept after this page closes').last().waitFor();
});

test('a panel that is removed closes its session, and opens a new one when it comes back', async (t) => {
  const { site, pages } = await panelSite(t);
  pages['/index.html'] += '<mcp-sessions-table></mcp-sessions-table>';
  const page = await visit(await newProfile(t), site.origin);
  // A dashboard lists only the sessions that made a call.
  await pickTool(page, 'reply');
  await execute(page, REPLY);
  await page.getByRole('row', { name: /Active/ }).waitFor();
  const panel = await page.locator('mcp-inspector').elementHandle();
  await panel.evaluate((element) => element.remove());
  await page.getByRole('row', { name: /Closed/ }).waitFor();
  await panel.evaluate((element) => document.body.append(element));
  await page.getByRole('option').waitFor();
  await execute(page, REPLY);
  await page.getByRole('row', { name: /Active/ }).waitFor();
});

test('importing the package twice does not throw, and both copies share one inspector', async (t) => {
  const { site } = await panelSite(t);
  const page = await visit(await newProfile(t), site.origin);
  const isShared = await page.evaluate(async (url) => {
    const [first, second] = [await import(url), await import(`${url}?again`)];
    return first !== second && first.getInspector() === second.getInspector();
  }, '/mcp-inspector-elements.js');
  assert.equal(isShared, true);
  await page.getByRole('option').waitFor();
});
