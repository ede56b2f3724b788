import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startOpen, tempFolder } from '../../support/cli.mjs';

/** The servers that `open` offers to its page. */
async function offered(t, root, args = []) {
  const { url, stop } = await startOpen(t, root, ['--port', '0', ...args]);
  const { origin, hash } = new URL(url);
  const headers = { authorization: `Bearer ${hash.replace('#token=', '')}` };
  const { servers } = await (await fetch(`${origin}/bridge/launch`, { headers })).json();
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
  assert.deepEqual(await offered(t, root, ['--', 'other-server']), [{ kind: 'stdio', label: 'other-server' }]);
});

test('open falls back to the sample when the project has no server', async (t) => {
  assert.deepEqual(await offered(t, tempFolder()), [{ kind: 'stdio', label: process.execPath }]);
});
