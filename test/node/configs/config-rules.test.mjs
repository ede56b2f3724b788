// A config works here as it does in the program that it was written for.
import assert from 'node:assert/strict';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { readConfig } from '../../../src/node/configs/config-file.ts';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { projectServers, projectServersAndFaults } from '../../../src/node/configs/project-servers.ts';
import { tempFolder } from '../../support/cli.mjs';
import { firstLine } from '../../support/connection.mjs';
import { connect } from '../../support/connection.mjs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { JSON_TYPE, plainReply } from '../../support/servers/quirky.mjs';

const VS_CODE = '.vscode/mcp.json';
const CLAUDE_CODE = '.mcp.json';
const CURSOR = '.cursor/mcp.json';
const GEMINI = '.gemini/settings.json';
const CODEX = '.codex/config.toml';
const url = 'http://localhost/mcp';

const asText = (content) => (typeof content === 'string' ? content : JSON.stringify(content));

async function read(file, content, { env = {}, files, root: given } = {}) {
  const root = tempFolder({ [file]: asText(content), ...files });
  const warnings = [];
  const servers = await readConfig(join(root, file), given ?? root, { env, warn: (text) => warnings.push(text) });
  return { root, servers, server: servers[0], warnings };
}
const readOne = (file, shop, options) => read(file, { mcpServers: { shop } }, options);

/** The values that the entry's process finds under these names. */
async function childSees(file, entry, names, options) {
  // Encoded, since a configured value would be hidden.
  const args = ['-p', `btoa(JSON.stringify(${JSON.stringify(names)}.map((name) => process.env[name])))`];
  const { server, root } = await readOne(file, { command: process.execPath, args, ...entry }, options);
  const line = await firstLine(hostServer(server));
  return { root, values: JSON.parse(atob(line)) };
}

for (const file of [VS_CODE, CLAUDE_CODE, '.claude.json', 'claude_desktop_config.json', CURSOR]) {
  test(`${file} leaves an unset variable as written, with a warning, and $NAME alone`, async () => {
    const entry = { command: 'npx', args: ['Authorization:${AUTH}', '$SET'], env: { KEY: '${AUTH}' } };
    const { server, warnings } = await readOne(file, entry, { env: { SET: 'x' } });
    assert.deepEqual([server.args, server.env], [entry.args, entry.env]);
    assert.deepEqual(warnings, ['mcpServers.shop.args[0] uses ${AUTH}, which is not set, so it is left as written.']);
    await assert.rejects(readOne(file, { url: 'http://${HOST}/mcp' }), /variable HOST is not set/);
  });
}

test("an empty variable is set in Claude Code's and Gemini's files, and takes the fallback elsewhere", async () => {
  const argsIn = async (file) =>
    (await readOne(file, { command: 'x', args: ['${A:-a}', '${B:-b}'] }, { env: { A: '' } })).server.args;
  assert.deepEqual(
    [await argsIn(CLAUDE_CODE), await argsIn(GEMINI), await argsIn(CURSOR)],
    [
      ['', 'b'],
      ['', 'b'],
      ['a', 'b'],
    ],
  );
});

test("in Claude Desktop's file, a variable of the entry's own env is left for the server, as mcp-remote needs", async () => {
  const entry = { command: 'npx', args: ['Authorization:${AUTH}', '${DATA}'], env: { AUTH: 'Bearer own' } };
  const env = { AUTH: 'Bearer inherited', DATA: '/data' };
  const { server, warnings } = await readOne('claude_desktop_config.json', entry, { env });
  assert.deepEqual([server.args, warnings], [['Authorization:${AUTH}', '/data'], []]);
});

test("a shell script's own expansions are left alone", async () => {
  const args = ['-c', 'serve ${KEY:?not set} ${PORT:=80} ${DEBUG:+-v} ${KEY:0:4} ${KEY:2} ${KEY: -4}'];
  for (const file of [VS_CODE, CLAUDE_CODE, 'claude_desktop_config.json', CURSOR, GEMINI]) {
    assert.deepEqual((await readOne(file, { command: 'bash', args })).server.args, args);
  }
  const numbered = await readOne(VS_CODE, { command: 'x', args: ['${input:1}'] }, { env: { MCP_INPUT_1: 'one' } });
  assert.deepEqual(numbered.server.args, ['one']);
});

test("Gemini's $NAME is filled in, from the project's .env too", async () => {
  const entry = { command: 'x', args: ['$A/${A}', '$B', '$NOPE', '$1'], env: { KEY: '$A', GONE: '$NOPE' } };
  const { server } = await readOne(GEMINI, entry, { env: { A: '$B' }, files: { '.env': 'A=old\nB=b' } });
  assert.deepEqual([server.args, server.env], [['$B/$B', 'b', '$NOPE', '$1'], { KEY: '$B', GONE: '' }]);
  const web = { url: 'http://localhost/sse', httpUrl: url, headers: { 'X-Key': '$A$NOPE' } };
  const read = await readOne(GEMINI, web, { env: { A: 'a' }, files: { '.env/pyvenv.cfg': '' } });
  assert.deepEqual(read.server, { name: 'shop', url, headers: { 'X-Key': 'a' } });
});

test('VS Code appends to PATH and removes what is null; other programs do neither', async (t) => {
  process.env.INHERITED = 'yes';
  t.after(() => delete process.env.INHERITED);
  const entry = { env: { PATH: '/extra', INHERITED: null } };
  const seenIn = async (file) => (await childSees(file, entry, ['PATH', 'INHERITED'], { env: process.env })).values;
  assert.deepEqual(await seenIn(VS_CODE), [`${process.env.PATH}${delimiter}/extra`, null]);
  assert.deepEqual(await seenIn(CURSOR), ['/extra', 'yes']);
});

test('a lone ~ is the home folder in cwd, and in an argument only for VS Code', async () => {
  const entry = { command: 'x', args: ['~', '~x'], cwd: '~' };
  const [vscode, cursor] = [(await readOne(VS_CODE, entry)).server, (await readOne(CURSOR, entry)).server];
  assert.deepEqual([vscode.cwd, cursor.cwd], [homedir(), homedir()]);
  assert.deepEqual([vscode.args, cursor.args], [[homedir(), '~x'], entry.args]);
});

test("VS Code's envFile has a syntax of its own", async () => {
  const cases = {
    'A: colon': 'colon',
    'B=a#comment': 'a',
    'C=`tick # kept`': 'tick # kept',
    'D="C:\\\\dir\\"': 'C:\\\\dir\\',
    'export E="one\\ntwo" # note': 'one\ntwo',
    'F=postgres://u:p@host:5432/db?a=b': 'postgres://u:p@host:5432/db?a=b',
    'G={"colour": "#fff"}': '{"colour": "#fff"}',
    'H="two\nlines"': 'two\nlines',
    "I='a\\nb'": 'a\\nb',
    'J=': '',
  };
  const files = { '.env': `# K=comment\n${Object.keys(cases).join('\n')}` };
  const { server } = await readOne(VS_CODE, { command: 'x', envFile: '.env' }, { files });
  assert.deepEqual(Object.values(server.env), Object.values(cases));
});

test("a server in Claude Code's file is told the project's folder, also behind a tap", async () => {
  const { root, values } = await childSees(CLAUDE_CODE, {}, ['CLAUDE_PROJECT_DIR']);
  assert.deepEqual(values, [root]);
  const tapped = await readOne(CLAUDE_CODE, { command: 'mcp-inspector-elements', args: ['tap', '--', 'x'] });
  assert.deepEqual(tapped.server.inherited, { CLAUDE_PROJECT_DIR: tapped.root });
});

test('each key that has no effect is named in a warning', async () => {
  const mcpServers = {
    local: { command: 'x', sandboxEnabled: true, evn: { KEY: 'CANARY' }, description: 'Ours', autoApprove: [] },
    web: { url, headersHelper: 'echo CANARY', env: { A: '1' }, oauth: { enabled: true, tokenUrl: url } },
    plain: { type: 'stdio', command: 'x', sandboxEnabled: false, '//': 'A comment' },
  };
  assert.deepEqual((await read(CLAUDE_CODE, { mcpServers })).warnings, [
    'mcpServers.local: the inspector ignores "sandboxEnabled", "evn". The server runs with no sandbox.',
    'mcpServers.web: the inspector ignores "headersHelper", "env", "oauth.tokenUrl". That command is not run: put what it prints in "headers".',
  ]);
});

const TOML = `model = "any"
[mcp_servers.local] # Ours
command = "node"
args = ['D:\\new\\tool.js', "\${HOME}", 8080]
env_vars = ["HOME"]
env = { MODE = "test" }

[mcp_servers."web api"]
url = "${url}"
bearer_token_env_var = "TOKEN"
http_headers = { X-Team = "a" }
env_http_headers = { X-Key = "KEY" }
scopes = ["read", "write"]

[mcp_servers.off]
command = "x"
enabled = false
`;

test("Codex's TOML is read, with no variable filled in", async () => {
  for (const text of [TOML, `\ufeff${TOML.replaceAll('\n', '\r\n')}`]) {
    const { root, servers, warnings } = await read(CODEX, text, { env: { HOME: '/home', TOKEN: 't', KEY: 'k' } });
    assert.deepEqual(JSON.parse(JSON.stringify([...servers, ...warnings])), [
      {
        name: 'local',
        command: 'node',
        args: ['D:\\new\\tool.js', '${HOME}', '8080'],
        cwd: root,
        env: { MODE: 'test' },
      },
      {
        name: 'web api',
        url,
        headers: { 'X-Team': 'a', 'X-Key': 'k', Authorization: 'Bearer t' },
        oauth: { scopes: 'read write' },
      },
    ]);
  }
  await assert.rejects(
    read(CODEX, TOML),
    /bearer_token_env_var names the environment variable TOKEN, which is not set/,
  );
  await assert.rejects(
    read(CODEX, '[mcp_servers.a]\nkey = CANARY'),
    ({ message }) => /line 2/.test(message) && !/CANARY/.test(message),
  );
});

test("every program's project file is found, and settings with no servers are no fault", async () => {
  const root = tempFolder({
    [CLAUDE_CODE]: asText({ $schema: 'any', bare: { command: 'x' }, mcp: { url } }),
    [GEMINI]: asText({ theme: 'dark', mcpServers: { gemini: { command: 'x' } } }),
    [CODEX]: '[mcp_servers.codex]\ncommand = "x"',
  });
  const names = async (folder) =>
    (await projectServersAndFaults(folder, { warn: assert.fail })).map(({ name }) => name);
  assert.deepEqual(await names(root), ['bare', 'mcp', 'gemini', 'codex']);
  assert.deepEqual(await names(tempFolder({ [GEMINI]: '{"theme":"dark"}', [CODEX]: '' })), []);
});

test('~/.claude.json is matched to a Windows project, however its key is written', async () => {
  for (const key of ['C:/Work/shop', 'c:/work/shop/', 'C:\\Work\\shop']) {
    const projects = { [key]: { mcpServers: { ours: { url } } }, 'C:/Work': { mcpServers: { other: { url } } } };
    const { servers } = await read('.claude.json', { projects }, { root: 'C:\\Work\\shop' });
    assert.deepEqual(
      servers.map(({ name }) => name),
      ['ours'],
    );
  }
});

test('a faulty entry or file is a server that fails with the cause, for a panel only', async (t) => {
  const servers = { typo: { comand: 'x' }, unset: { url: 'http://${HOST}/' }, twice: null, good: { command: 'x' } };
  const root = tempFolder({
    [VS_CODE]: asText({ servers }),
    [CLAUDE_CODE]: asText({ mcpServers: { twice: { command: 'x' } } }),
    [CURSOR]: '{ oops',
  });
  const options = { env: {}, warn: () => {} };
  const [good, ...faulty] = await projectServersAndFaults(root, options);
  assert.deepEqual(await projectServers(root, options), [good]);
  assert.deepEqual(
    faulty.map(({ name }) => name),
    ['typo', 'unset', 'twice', CURSOR],
  );
  for (const [index, cause] of [
    /mcp.json: servers.typo .* keys are "comand"/,
    /HOST is not set/,
    /servers.twice/,
    /line 1/,
  ].entries()) {
    await assert.rejects(connect(t, { hosted: hostServer(faulty[index]) }), cause);
  }
});

for (const [oauth, message] of [
  [{ redirectUri: 'https://shop.example/callback' }, /redirectUri must be an http URL on localhost/],
  [{ authServerMetadataUrl: 'http://auth.example/' }, /authServerMetadataUrl must be an https URL/],
  [{ scopes: [{}] }, /oauth.scopes must be a string/],
  [{ callbackPort: 70_000 }, /callbackPort must be a port number/],
]) {
  test(`sign-in settings are checked: ${message.source}`, () =>
    assert.rejects(readOne(CLAUDE_CODE, { url, oauth }), message));
}

test('a fallback may be another variable', async () => {
  const entry = { command: 'node', args: ['${A:-${B}}/${C:-${D:-d}}'] };
  for (const [env, expected] of [
    [{ A: 'a', B: 'b' }, 'a/d'],
    [{ B: 'b' }, 'b/d'],
  ])
    assert.deepEqual((await readOne(CLAUDE_CODE, entry, { env })).server.args, [expected]);
});

test("opencode's and Zed's entries, and a TOML file in capitals, are read by their own rules", async () => {
  const local = {
    type: 'local',
    command: ['node', 'a.js', '${X}'],
    environment: { K: '{env:K}', F: '{file:key.txt}' },
  };
  const remote = { type: 'remote', url, headers: { a: '{env:K}' }, oauth: false };
  const mcp = { local, remote, off: { ...local, enabled: false }, other: { enabled: true } };
  const { servers, warnings } = await read(
    'opencode.json',
    { mcp },
    { env: { K: 'k' }, files: { 'key.txt': 'secret\n' } },
  );
  assert.deepEqual(
    [servers.map(({ args, env, headers }) => headers ?? [args, env]), warnings],
    [[[['a.js', '${X}'], { K: 'k', F: 'secret' }], { a: 'k' }], []],
  );
  const context_servers = {
    flat: { command: 'node', args: ['a.js'] },
    nested: { command: { path: 'node', args: ['b.js'] } },
    extension: { settings: {} },
  };
  assert.deepEqual(
    (await read('.zed/settings.json', { context_servers })).servers.map(({ args }) => args),
    [['a.js'], ['b.js']],
  );
  assert.equal((await read('config.TOML', '[mcp_servers.shop]\ncommand = "node"')).server.name, 'shop');
});

test("Gemini's excluded servers stay off, and the home folder's .env fills in its variables", async (t) => {
  const [name, home] = [process.platform === 'win32' ? 'USERPROFILE' : 'HOME', homedir()];
  process.env[name] = tempFolder({ '.gemini/.env': 'KEY=home' });
  t.after(() => (process.env[name] = home));
  const entry = { command: 'node', args: ['$KEY'] };
  const { servers } = await read(GEMINI, { mcp: { excluded: ['prod'] }, mcpServers: { prod: entry, dev: entry } });
  assert.deepEqual(
    servers.map(({ name, args }) => [name, args]),
    [['dev', ['home']]],
  );
});

test('a unix:// URL is HTTP on that socket, at the path in its fragment', async (t) => {
  const socket = join(tempFolder(), 's.sock');
  const listener = createServer(async (request, response) => {
    if (request.url !== '/mcp' || request.method !== 'POST') return response.writeHead(405).end();
    const reply = plainReply(await json(request));
    response.writeHead(reply ? 200 : 202, JSON_TYPE).end(JSON.stringify(reply));
  });
  await once(listener.listen(socket), 'listening');
  t.after(() => (listener.closeAllConnections(), listener.close()));
  const { server } = await readOne(VS_CODE, { url: `unix://${socket}#/mcp` });
  const { connection } = await connect(t, { hosted: hostServer(server) });
  assert.equal(connection.info.name, 'quirky');
});
