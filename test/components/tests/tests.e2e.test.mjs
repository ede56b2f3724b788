import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { askAgent, connectAgent, eventually, startOpen, tempFolder } from '../../support/cli.mjs';
import {
  button,
  execute,
  flag,
  hostRequests,
  newProfile,
  pickTool,
  rows,
  showView,
  violations,
  visit,
  typeJson,
} from '../../support/page.mjs';

const SERVER = `
import { McpServer } from '${import.meta.resolve('@modelcontextprotocol/sdk/server/mcp.js')}';
import { StdioServerTransport } from '${import.meta.resolve('@modelcontextprotocol/sdk/server/stdio.js')}';
import { z } from '${import.meta.resolve('zod')}';
import { appendFileSync } from 'node:fs';
const server = new McpServer({ name: 'calculator', version: '1.0.0' });
server.registerTool('sum', { inputSchema: { a: z.number(), b: z.number() } }, ({ a, b }) => {
  appendFileSync(new URL('pids', import.meta.url), process.pid + ' ');
  return { content: [{ type: 'text', text: String(a + b - 1) }] };
});
await server.connect(new StdioServerTransport());`;

async function assertAccessible(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await violations(page), []);
  }
}

test('a test saved in the panel fails for the agent, and passes in the panel after an edit', async (t) => {
  const root = tempFolder({ 'server.mjs': SERVER });
  const server = ['--', process.execPath, join(root, 'server.mjs')];
  const [{ url }, agent] = await Promise.all([
    startOpen(t, root, server),
    connectAgent(t, root, ['--allow-destructive', ...server]),
  ]);
  const profile = await newProfile(t);
  await profile.clock.install();
  const requests = hostRequests(profile);
  const page = await visit(profile, url);

  await pickTool(page, 'sum');
  await execute(page, { a: 40, b: 2 });
  await flag(page, rows(page).first(), 'Should be 42');
  await button(rows(page), 'Save as test').click();
  await button(page, 'Edit the test…').click();
  await page.getByRole('textbox', { name: 'Test name' }).fill('Adds up');
  await typeJson(page, 'Expectation', '{"equals": "42"}');
  await assertAccessible(page);
  await button(page, 'Save test').click();
  await page.getByText('Saved as .mcp-inspector/tests/adds-up.json').waitFor();

  await showView(page, 'Tests');
  await page.getByRole('button', { name: /^Adds up.*unproven/ }).click();
  assert.equal((await askAgent(agent, 'run_test', { testId: 'adds-up' })).status, 'failed');
  await page.getByText('- 42', { exact: true }).waitFor();
  await page.getByText('+ 41', { exact: true }).waitFor();
  await assertAccessible(page);

  writeFileSync(join(root, 'server.mjs'), SERVER.replace('a + b - 1', 'a + b'));
  await button(page, 'Run all').click();
  await button(page, 'Run anyway').click();
  await page.getByText('1 passed, 0 failed.').waitFor();
  const { results } = await askAgent(agent, 'list_results', { testId: 'adds-up' });
  assert.deepEqual(
    results.map(({ status }) => status),
    ['passed', 'failed'],
  );
  const [panelPid, , runPid] = readFileSync(join(root, 'pids'), 'utf8').split(' ').map(Number);
  await eventually(() => assert.throws(() => process.kill(runPid, 0), { code: 'ESRCH' }));
  assert.ok(process.kill(panelPid, 0), "the panel's own server still runs");

  await showView(page, 'Tools');
  await button(page, 'Restart calculator').click();
  await button(page, 'Rerun flagged').click();
  await button(page, 'Run anyway').click();
  // The tool has no hints, so it is not sent again to confirm the difference.
  await page.getByRole('tabpanel', { name: 'Tools' }).getByText('0 outputs changed, 0 did not, 1 unknown.').waitFor();
  await rows(page).locator('ins').getByText('42', { exact: true }).waitFor();
  await assertAccessible(page);

  // Out of view, the tests are not read: this is long enough for two polls.
  requests.length = 0;
  const polls = () => requests.filter(({ args }) => args[0] === '.mcp-inspector/tests').length;
  await page.clock.runFor(4000);
  assert.equal(polls(), 0);
  await showView(page, 'Tests');
  await eventually(() => assert.ok(polls() > 0));
});
