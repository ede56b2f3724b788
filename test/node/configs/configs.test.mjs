import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { basename, join, sep } from 'node:path';
import { test } from 'node:test';
import { readConfig } from '../../../src/node/configs/config-file.ts';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { projectServers } from '../../../src/node/configs/project-servers.ts';
import { namedServers } from '../../../src/node/servers/server-options.ts';
import { inRepo, tempFolder } from '../../support/cli.mjs';
import { firstLine } from '../../support/connection.mjs';

const asJson = (value) => (typeof value === 'string' || Buffer.isBuffer(value) ? value : JSON.stringify(value));
const noAnswer = async () => undefined;

async function read(config, { files, ...options } = {}) {
  const root = tempFolder({ 'mcp.json': asJson(config), ...files });
  const servers = await readConfig(join(root, 'mcp.json'), root, { env: {}, ask: noAnswer, ...options });
  return { root, servers, server: servers[0] };
}

const readOne = (entry, options) => read({ servers: { shop: entry } }, options);
const ours = (...args) => ({ command: 'npx', args: ['-y', 'mcp-inspector-elements@latest', ...args] });

const CLEAN = JSON.stringify({ servers: { café: { command: 'node', args: ['a//b.js', '/* kept */'] } } }, null, 2);
const SAVED_AS = {
  'comments and trailing commas': `// Ours\n${CLEAN.replace('"node",', '"node", /* LTS */').replace(']', ',],')}`,
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  'a UTF-8 byte-order mark': `\ufeff${CLEAN}`,
  'UTF-16 LE': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
  'UTF-16 BE': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
  'the key mcpServers': CLEAN.replace('"servers"', '"mcpServers"'),
  "VS Code's settings around it": `{ "editor.tabSize": 2, "mcp": ${CLEAN} }`,
};
for (const [form, content] of Object.entries(SAVED_AS)) {
  test(`a config with ${form} loads as the clean one does`, async () => {
    const { root, servers } = await read(content);
    assert.deepEqual(servers, [{ name: 'café', command: 'node', args: ['a//b.js', '/* kept */'], cwd: root, env: {} }]);
  });
}

test('a config in an encoding that would have to be guessed is refused, with the cause', async () => {
  await assert.rejects(read(Buffer.from(CLEAN, 'latin1')), /mcp\.json is not valid UTF-8 text\. Save it as UTF-8/);
  for (const bytes of [Buffer.from(CLEAN, 'utf16le'), Buffer.from(CLEAN, 'utf16le').swap16()])
    await assert.rejects(read(bytes), /mcp\.json is UTF-16 with no byte-order mark\. Save it as UTF-8/);
});

test('the variables of all three editors are filled in, once', async () => {
  const warnings = [];
  const args = [
    '${workspaceFolder}${/}${workspaceFolderBasename}',
    '${userHome}',
    '~/x',
    '${env:A}',
    '${A}',
    '${B:-b}',
    '${env:B}',
    '${CLAUDE_PROJECT_DIR}',
    '$A ${1}',
  ];
  const options = { env: { A: '$& ${A}' }, warn: (message) => warnings.push(message) };
  const { root, server } = await readOne({ command: 'node', args, cwd: 'sub' }, options);
  assert.deepEqual(server.args, [
    root + sep + basename(root),
    homedir(),
    `${homedir()}/x`,
    '$& ${A}',
    '$& ${A}',
    'b',
    '',
    root,
    '$A ${1}',
  ]);
  assert.equal(server.cwd, join(root, 'sub'));
  assert.deepEqual(warnings, ['servers.shop.args[6] uses ${env:B}, which is not set, so it is empty.']);
});

test("another project's config refers to that project", async () => {
  const other = tempFolder({ '.vscode/mcp.json': asJson({ servers: { a: { command: '${workspaceFolder}' } } }) });
  const [{ command, cwd }] = await readConfig(join(other, '.vscode/mcp.json'), tempFolder());
  assert.deepEqual([command, cwd], [other, other]);
});

test('an input is asked for once, unless the environment answers it', async () => {
  const asked = [];
  const config = {
    inputs: [{ type: 'promptString', id: 'api-key', description: 'Key', password: true }],
    servers: {
      a: { url: 'http://localhost/${input:zone}', headers: { Authorization: 'Bearer ${input:api-key}' } },
      b: { command: 'node', env: { KEY: '${input:api-key}' } },
    },
  };
  const ask = async (input) => (asked.push([input.id, input.description, input.password]), 'secret');
  const { servers } = await read(config, { ask, env: { MCP_INPUT_ZONE: 'eu' } });
  assert.deepEqual(servers[0], {
    name: 'a',
    url: 'http://localhost/eu',
    headers: { Authorization: 'Bearer secret' },
    secrets: ['eu', 'secret'],
  });
  assert.deepEqual([servers[1].env, asked], [{ KEY: 'secret' }, [['api-key', 'Key', true]]]);
});

test('a registered OAuth client is read as Claude Code and Cursor write it', async () => {
  const url = 'http://localhost/mcp';
  const mcpServers = {
    claude: { url, oauth: { clientId: 'one', callbackPort: 8080 } },
    cursor: { url, auth: { CLIENT_ID: 'two', CLIENT_SECRET: '${env:SECRET}', scopes: ['read'] } },
  };
  const { servers } = await read({ mcpServers }, { env: { SECRET: 'hidden' } });
  assert.deepEqual(JSON.parse(JSON.stringify(servers.map(({ oauth }) => oauth))), [
    { clientId: 'one', callbackPort: 8080 },
    { clientId: 'two', clientSecret: 'hidden', scopes: 'read' },
  ]);
});

test('envFile is read as people save it, and env wins over it', async () => {
  const files = {
    '.env':
      '\ufeff# Keys\r\nexport A=1\r\n  \r\nB="two # words"\r\nC=old\r\nD=x=y # note\r\nE="a\r\n\r\n# b"\r\nF=\r\nG = g',
  };
  const { server } = await readOne(
    { command: 'node', envFile: '${workspaceFolder}/.env', env: { C: 3000, N: null } },
    { files },
  );
  assert.deepEqual(server.env, { A: '1', B: 'two # words', C: '3000', D: 'x=y', E: 'a\n\n# b', F: '', G: 'g' });
});

test('a whole command line is split, but a path with a space is not', async () => {
  const split = (await readOne({ command: 'npx -y "my pkg" D:\\new\\tool.js', args: [8080] })).server;
  assert.deepEqual([split.command, split.args], ['npx', ['-y', 'my pkg', 'D:\\new\\tool.js', '8080']]);
  const { server } = await readOne({ command: './my tools/run' }, { files: { 'my tools/run': '' } });
  assert.deepEqual([server.command, server.args], ['./my tools/run', []]);
});

test('arguments and environment reach the child unchanged', async () => {
  const words = ['D:\\new\\tool.js', '--tag=a b', '', '"quoted" $HOME *'];
  const script = 'console.log(JSON.stringify([process.env.MODE, ...process.argv.slice(1)]))';
  const { server } = await readOne({
    command: process.execPath,
    args: ['-e', script, '--', ...words],
    env: { MODE: 'a b' },
  });
  const line = await firstLine(hostServer(server));
  assert.deepEqual(JSON.parse(line), ['a b', ...words]);
});

const FAULTS = [
  ['{ "servers": { "a": { "command": "node" ', /ends too early.*line 1/],
  ['', /it is empty/],
  [{ tools: {} }, /neither "servers" nor "mcpServers"/],
  [{ servers: { a: {} } }, /servers.a has neither a "command" nor a "url"/],
  [{ servers: { a: { command: '' } } }, /servers.a.command is empty/],
  [{ servers: { a: { command: 'x', url: 'http://localhost' } } }, /both a "command" and a "url"/],
  [{ servers: { a: { url: 'localhost:3000?key=CANARY' } } }, /servers.a.url is not a valid http\(s\) URL\.$/],
  [{ servers: { a: { command: 'x', env: ['KEY=CANARY'] } } }, /env must be an object of names and values\.$/],
  [{ servers: { a: { command: 'x', args: '-y pkg' } } }, /servers.a.args must be an array/],
  [{ servers: { a: { command: 'x', args: [3.1] } } }, /args\[0\] must be a string/],
  [{ servers: { a: { command: '${NOPE}' } } }, /the environment variable NOPE is not set/],
  [{ servers: { a: { command: '${config:python.path}' } } }, /only the editor can fill in/],
  [
    { servers: { a: { command: 'x', env: { K: '${input:api-key}' } } } },
    /set the environment variable MCP_INPUT_API_KEY/,
  ],
  [{ servers: { a: { command: 'x', envFile: 'no.env' } } }, /no.env, which does not exist/],
  ['{"servers":{"a":{"command":"node","args":["D:\\new\\tool.js"]}}}', /Windows path with single backslashes/],
  [{ servers: { a: ours('agent'), b: { command: 'x', disabled: true } } }, /no server to run/],
  [{ servers: { a: ours('tap', '--config', 'mcp.json') } }, /leads back to itself/],
];
for (const [config, message] of FAULTS) {
  test(`a faulty config is refused: ${message.source}`, () =>
    assert.rejects(read(config), { name: 'UsageError', message }));
}

test('--name picks one server of a config, and the others are not checked', async () => {
  const root = tempFolder({ 'mcp.json': asJson({ servers: { a: { command: 'x' }, b: null } }) });
  const pick = (name) => namedServers({ values: { config: join(root, 'mcp.json'), name }, positionals: [] }, root);
  assert.deepEqual(
    (await pick('a')).map(({ name }) => name),
    ['a'],
  );
  await assert.rejects(pick('c'), /no server "c", only: a, b/);
});

test("a project's own servers are found, without our agent and with what stands behind our taps", async () => {
  const root = tempFolder({
    '.vscode/mcp.json': asJson({
      servers: {
        agent: { ...ours('agent'), env: { K: '${input:never-asked}' } },
        checkout: { command: 'node', args: [inRepo('dist/node/cli.js'), 'agent'] },
        shell: { command: 'sh', args: ['-c', 'npx mcp-inspector-elements agent'] },
        shop: { ...ours('tap', '--name', 'other', '--', 'node', 'shop.js', '--root'), env: { A: '1' } },
        broken: { command: '${NOPE}' },
        off: { command: 'x', disabled: true },
      },
    }),
    '.mcp.json': asJson({
      mcpServers: {
        shop: { command: 'shadowed' },
        web: { command: 'cmd', args: ['/c', 'mcp-inspector-elements.cmd', 'tap', 'http://localhost/mcp'] },
        keyed: ours('tap', '--config', 'real.json', '--name', 'b'),
        unrelated: { command: 'node', args: ['dist/node/cli.js', 'agent'] },
      },
    }),
    'real.json': asJson({ servers: { a: { command: 'x' }, b: { url: 'http://localhost/b', headers: { K: 'v' } } } }),
    '.cursor/mcp.json': '{ oops',
  });
  const warnings = [];
  const servers = await projectServers(root, { env: {}, ask: assert.fail, warn: (message) => warnings.push(message) });
  assert.deepEqual(servers, [
    { name: 'shop', command: 'node', args: ['shop.js', '--root'], cwd: root, env: { A: '1' }, root, onDemand: true },
    { name: 'web', url: 'http://localhost/mcp', root, onDemand: true },
    { name: 'keyed', url: 'http://localhost/b', headers: { K: 'v' }, root, onDemand: true },
    {
      name: 'unrelated',
      command: 'node',
      args: ['dist/node/cli.js', 'agent'],
      cwd: root,
      env: {},
      inherited: { CLAUDE_PROJECT_DIR: root },
      root,
      onDemand: true,
    },
  ]);
  assert.match(warnings.join('\n'), /^Skipped "broken" in .vscode\/mcp.json: .*NOPE.*\nSkipped .cursor\/mcp.json: .*$/);
  assert.deepEqual(await projectServers(tempFolder()), []);
});
