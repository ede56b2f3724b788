import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../support/cli.mjs';
import { execute, flag, newProfile, pickTool, rows, section, showView, visit } from '../support/page.mjs';
import { serveRaw } from '../support/servers/raw.mjs';
import { serveSdk1 } from '../support/servers/sdk1.mjs';
import { pageWith, serveSite } from '../support/site.mjs';

async function panelOn(t, { url }) {
  const site = await serveSite(t, { '/index.html': pageWith(`<mcp-inspector server="${url}"></mcp-inspector>`) });
  return visit(await newProfile(t), site.origin);
}

test('faulty tools, twins and one called __proto__ are all listed, each with its fault', async (t) => {
  const page = await panelOn(t, await serveRaw(t, { cors: true, list: 'faulty' }));
  await page.getByText('The server listed an entry with no "name"').waitFor();
  const options = page.getByRole('option');
  const faults = [
    /inputSchema\.properties\.x .*object/,
    /inputSchema\.type .*"object"/,
    /more than one tool/,
    /more than one tool/,
  ];
  for (const [index, fault] of faults.entries()) {
    await options.nth(index).click();
    await options.nth(index).and(page.locator('[aria-selected=true]')).waitFor();
    await page.locator('mcp-tool-card').getByText(fault).waitFor();
  }
  await pickTool(page, '__proto__');
  await flag(page, await execute(page, {}), 'Odd name');
  await section(page, 'Flagged').waitFor();
  await eventually(async () => {
    const file = await page.evaluate(() =>
      document
        .querySelector('mcp-inspector')
        .inspector.sync()
        .then((sync) => sync.exportText()),
    );
    assert.deepEqual(Object.keys(JSON.parse(file).records), ['__proto__']);
  });
});

test('when the server forgets the session, that one closes, a new one opens, and history stays', async (t) => {
  const server = await serveSdk1(t, { cors: true });
  const page = await panelOn(t, server);
  await pickTool(page, 'echo');
  await execute(page, { n: 1 });
  server.sessions.clear();
  await execute(page, { n: 2 });
  await execute(page, { n: 3 });
  const statuses = await rows(page)
    .locator('.toggle .dot')
    .evaluateAll((dots) => dots.map((dot) => dot.ariaLabel));
  assert.deepEqual(statuses, ['Completed', 'Connection lost', 'Completed']);
  await showView(page, 'Sessions');
  await page.getByRole('row', { name: /Closed.* 2 / }).waitFor();
  await page.getByRole('row', { name: /Active.* 1 / }).waitFor();
});
