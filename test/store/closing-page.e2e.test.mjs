import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../support/cli.mjs';
import { newProfile, rows, visit } from '../support/page.mjs';
import { pageWith, serveSite } from '../support/site.mjs';

const PAGES = {
  '/index.html': pageWith(''),
  '/history.html': pageWith(
    '<mcp-sessions-table></mcp-sessions-table><mcp-history style="height:500px"></mcp-history>',
  ),
};

/** In the page: an observed client makes some calls, to a server that answers at once. */
async function observeCalls({ calls, thenGoTo }) {
  const { getInspector } = await import('/mcp-inspector-elements.js');
  const server = {
    async start() {},
    async close() {},
    async send({ id }) {
      server.onmessage({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: `answer ${id}` }] } });
    },
  };
  const transport = getInspector().observe(server, { server: 'shop' });
  transport.onmessage = () => {};
  await transport.start();
  for (let id = 0; id < calls; id++) {
    await transport.send({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'sum', arguments: { id } } });
  }
  if (thenGoTo) location.href = thenGoTo;
}

test("a page that navigates right after its observed client's calls keeps them", async (t) => {
  const { origin } = await serveSite(t, PAGES);
  const page = await visit(await newProfile(t), origin);
  // Its end is not awaited, since the navigation may come before the reply.
  await page.evaluate(`void (${observeCalls})({ calls: 12, thenGoTo: '/history.html' })`);
  await page.getByRole('row', { name: /Closed.*shop.* 12 / }).waitFor();
  await page.getByText('12 calls', { exact: true }).waitFor();
  assert.match(await rows(page).first().innerText(), /answer 11/);
  await page.waitForFunction(() => !Object.keys(localStorage).some((key) => key.includes('parting')));
});

test("an observed client's calls are stored with no wait for a timer, which a crash would cut short", async (t) => {
  const { origin } = await serveSite(t, PAGES);
  const profile = await newProfile(t);
  const page = await visit(profile, origin);
  await page.evaluate(() => void (window.setTimeout = () => 0));
  await page.evaluate(observeCalls, { calls: 30 });
  await (await visit(profile, `${origin}/history.html`)).getByText('30 calls', { exact: true }).waitFor();
});

test("an active session's duration ticks, and a closed tab's session lasted until it closed", async (t) => {
  const { origin } = await serveSite(t, PAGES);
  const profile = await newProfile(t);
  await profile.clock.install({ time: '2026-03-01T09:00:00Z' });
  const page = await visit(profile, `${origin}/history.html`);
  await page.getByText('No sessions yet').waitFor();
  await profile.clock.pauseAt('2026-03-01T10:00:00Z');
  await page.evaluate(observeCalls, { calls: 1 });
  // The session is listed once its call is saved, a moment after it has taken its lock.
  await eventually(async () => assert.ok((await page.evaluate(() => navigator.locks.query())).held.length));
  await eventually(async () => {
    await profile.clock.runFor(20);
    assert.ok(await page.getByRole('row', { name: /Active.* 0s / }).isVisible());
  });
  for (const [wait, shown] of [
    [5000, /Active.* 5s /],
    [21_000, /Active.* 26s /],
  ]) {
    await profile.clock.runFor(wait);
    await page.getByRole('row', { name: shown }).waitFor();
  }
  await page.close();
  const next = await visit(profile, `${origin}/history.html`);
  await profile.clock.resume();
  await next.getByRole('row', { name: /Closed.* 26s / }).waitFor();
});
