import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startOpen, SAMPLE, tempFolder } from '../../support/cli.mjs';
import { connectPage } from '../../support/host-page.mjs';
import { newProfile, showView, visit } from '../../support/page.mjs';

/** The servers that `open` offers to its page. */
async function offered(t, root, args = []) {
  const { url, stop } = await startOpen(t, root, ['--port', '0', ...args]);
  const { servers } = await (await connectPage(t, url)).message(({ type }) => type === 'servers');
  await stop();
  return servers;
}

test("open offers the project's own servers on demand, and only the named one when there is one", async (t) => {
  const mcpServers = {
    shop: { command: 'npx', args: ['mcp-inspector-elements', 'tap', '--', 'shop-server'] },
    inspector: { command: 'npx', args: ['mcp-inspector-elements', 'agent'] },
  };
  const root = tempFolder({ '.mcp.json': JSON.stringify({ mcpServers }) });
  assert.deepEqual(await offered(t, root), [{ name: 'shop', onDemand: true, kind: 'stdio', label: 'shop-server' }]);
  assert.deepEqual(await offered(t, root, ['--', 'other-server']), [
    { kind: 'stdio', label: 'other-server', isChosen: true, takenNames: ['shop'], words: ['--', 'other-server'] },
  ]);
});

test('a faulty entry is a failed server in the panel, with its cause', async (t) => {
  const mcpServers = {
    shop: { command: 'shop-server' },
    typo: { comand: 'node' },
    web: { url: 'http://${NO_SUCH_HOST}/' },
  };
  const root = tempFolder({ '.mcp.json': JSON.stringify({ mcpServers }) });
  const page = await visit(await newProfile(t), (await startOpen(t, root, ['--port', '0'])).url);
  await showView(page, 'Servers');
  for (const cause of ['Its keys are "comand"', 'NO_SUCH_HOST is not set']) {
    await page.locator('mcp-servers').getByText(cause).first().waitFor();
  }
});

test('open falls back to the sample when the project has no server', async (t) => {
  assert.deepEqual(await offered(t, tempFolder()), [{ kind: 'stdio', label: process.execPath, script: SAMPLE }]);
});
