import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { chooseServer } from '../../../src/node/servers/choose-server.ts';
import { SERVER_OPTIONS, serversFor } from '../../../src/node/servers/server-options.ts';
import { parseCommandLine } from '../../../src/node/usage.ts';
import { tempFolder } from '../../support/cli.mjs';

const servers = {
  calc: { command: 'node', args: ['server.js'], env: { A: 'config', B: 'config' } },
  files: { command: 'npx', args: ['mcp-inspector-elements', 'tap', '--', 'node', 'files.js', '${workspaceFolder}'] },
  north: { url: 'http://127.0.0.1:1/mcp', headers: { Authorization: 'config' } },
  south: { url: 'http://127.0.0.1:2/mcp' },
};
const root = tempFolder({ '.vscode/mcp.json': JSON.stringify({ servers }), 'server.js': '', 'files.js': '' });
const given = (...args) => serversFor(parseCommandLine(args, SERVER_OPTIONS), root);

test("a command or URL that a config lists takes its entry's key", async () => {
  for (const [name, ...args] of [
    ['calc', '--', process.execPath, join(root, 'server.js')],
    ['files', '--', 'node', join(root, 'files.js'), root],
    ['south', 'http://127.0.0.1:2/mcp/'],
    ['mine', '--name', 'mine', 'http://127.0.0.1:2/mcp'],
    [undefined, '--', 'node', join(root, 'server.js'), '--other'],
    [undefined, '--', 'deno', join(root, 'server.js')],
  ]) {
    assert.deepEqual(
      (await given(...args)).map((server) => server.name),
      [name],
    );
  }
});

test("--env and --header go over a config's values, and a header goes to one server only", async () => {
  const [{ env }] = await given('--name', 'calc', '--env', 'A=x=y', '--env', 'C=');
  assert.deepEqual([env.A, env.B, env.C], ['x=y', 'config', '']);
  const [{ headers }] = await given('--name', 'north', '--header', 'authorization: Bearer a:b');
  assert.deepEqual(headers, { authorization: 'Bearer a:b' });
  await assert.rejects(given('--header', 'A: b'), /Pick it with --name: north, south/);
  await assert.rejects(given('--header', 'A: b\r\nC: d', 'http://127.0.0.1:1'), /on one line/);
});

test('the words for a copied command leave out whatever could be a key', async () => {
  const wordsOf = async (...args) => (await given(...args))[0].words.join(' ');
  const command = ['npx', '-y', '@shop/server', '--key', 'hunter', '--token=t0ken', 'plain', root];
  assert.equal(
    await wordsOf('--env', 'A=secret', '--', ...command),
    `-- npx -y @shop/server --key [hidden] [hidden] [hidden] ${root}`,
  );
  assert.equal(await wordsOf('--header', 'A: b', 'http://me:pw@127.0.0.1:3/mcp?key=k'), 'http://127.0.0.1:3/mcp');
});

test('an unknown server gives way to the only one with the tool, and never to a guess', async () => {
  const tools = { a: ['sum', 'echo'], b: ['echo'] };
  const open = async ({ name }) => ({
    name,
    tools: tools[name].map((tool) => ({ name: tool, annotations: { readOnlyHint: true } })),
  });
  const choose = (tool, name, isStored = true) =>
    chooseServer([{ name: 'a' }, { name: 'b' }], { name, isStored, toolNames: [tool] }, open);
  const { server, note } = await choose('sum', 'old');
  assert.equal(server.name, 'a');
  assert.match(note, /no server "old", so "a"/);
  assert.equal((await choose('sum', 'b')).server.name, 'b');
  await assert.rejects(choose('echo', 'old'), /Several servers have "echo": "a", "b"/);
  await assert.rejects(choose('sum', 'typed', false), /no server "typed"\. The servers are: "a", "b"/);
  await assert.rejects(choose('summ'), /Did you mean "sum"/);
});
