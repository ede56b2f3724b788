import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLI, eventually, inRepo, runCli, startServing, tempFolder } from '../support/cli.mjs';
import { newProfile, recordsIn, visit } from '../support/page.mjs';

const HIDDEN = '[hidden] [hidden] [hidden] in production';
const env = {
  ...process.env,
  SHOP_TOKEN: 'CANARY&"one"',
  MCP_INPUT_KEY: 'CANARY\\two',
  DSN: 'db://app:CANARY%2F3@db/shop',
};
const CONFIG = JSON.stringify({
  inputs: [{ id: 'key', type: 'promptString', password: true }],
  servers: {
    shop: {
      command: process.execPath,
      args: [inRepo('test/support/servers/leaking.mjs'), '${input:key}'],
      env: { DATABASE_URL: '${env:DSN}', NODE_ENV: 'production' },
    },
  },
});

const written = (root) =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');

function assertHidden(text) {
  assert.ok(text.includes(HIDDEN), text);
  assert.doesNotMatch(text, /CANARY/);
}

test('`test` prints and stores no secret', async () => {
  const steps = (input) => JSON.stringify({ steps: [{ tool: 'leak', input, expect: { equals: 'other' } }] });
  const root = tempFolder({
    '.vscode/mcp.json': CONFIG,
    '.mcp-inspector/tests/error.json': steps({ fail: true }),
    '.mcp-inspector/tests/result.json': steps({}),
  });
  const { stdout, stderr } = await runCli(['test', '--root', root, '--junit', join(root, 'junit.xml')], { env });
  for (const text of [stdout + stderr, written(root)]) assertHidden(text);
});

test('`tap` logs no secret, and its client gets what the server sent', async () => {
  const root = tempFolder({ 'mcp.json': CONFIG });
  const client = new Client({ name: 'agent', version: '1' });
  const args = [CLI, 'tap', '--root', root, '--config', join(root, 'mcp.json')];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
  const [result, failure] = await Promise.allSettled(
    [{}, { fail: true }].map((input) => client.callTool({ name: 'leak', arguments: input })),
  );
  await client.close();
  assert.match(`${result.value.content[0].text} ${failure.reason}`, /CANARY.*MCP error.*CANARY/);
  assertHidden(written(root));
});

test('`open` lets no secret into the records file', async (t) => {
  const root = tempFolder({ '.vscode/mcp.json': CONFIG });
  const { url } = await startServing(t, process.execPath, [CLI, 'open', '--no-open', '--root', root], { env });
  const page = await visit(await newProfile(t), url);
  await page.getByText('Synced').waitFor();
  await page.evaluate(async () => {
    const { inspector } = document.querySelector('mcp-inspector');
    for (const input of [{}, { fail: true }]) {
      await inspector.rate((await inspector.callTool({ server: 'shop', tool: 'leak', input })).id, 'bad');
    }
  });
  await eventually(() => assert.equal(recordsIn(root).length, 2));
  for (const record of recordsIn(root)) assertHidden(JSON.stringify(record));
});

test("a control character in a file's key is printed as an escape", async () => {
  const key = 'a\u001b[2J\u009b';
  const root = tempFolder({
    '.vscode/inspector-records.json': JSON.stringify({ version: 1, records: { [key]: 7 } }),
    'mcp.json': JSON.stringify({ servers: { [key]: {} } }),
  });
  for (const args of [['records'], ['tap', '--config', join(root, 'mcp.json')]]) {
    const { stderr } = await runCli([...args, '--root', root]);
    assert.ok(stderr.includes('a\\u001b[2J\\u009b'), stderr);
  }
});
