import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { askAgent, CLI, connectAgent, eventually, inRepo, runCli, startOpen, tempFolder } from '../support/cli.mjs';
import { connectPage } from '../support/host-page.mjs';
import { SAVING, savedAfter, savingProject } from '../support/saving-project.mjs';
import { serveAuthorization } from '../support/servers/oauth.mjs';
import { serveQuirk } from '../support/servers/quirky.mjs';
import { logFiles } from '../support/traffic-logs.mjs';

assert.equal(process.platform, 'win32');

const SERVER = inRepo('test/support/servers/process-info.mjs');
const RECORDS = '.vscode/inspector-records.json';
const FOLDER = 'My Shop (x86) é';
const VIA_SHIM = { command: '${workspaceFolder}\\my tools\\info.cmd' };
const DIRECT = { command: process.execPath, args: [SERVER] };

/** A project whose path has spaces. Its config calls the server "info", and `my tools\info.cmd` starts that. */
function project(info = VIA_SHIM, files = {}) {
  const all = {
    'my tools/info.cmd': `@echo off\r\n"${process.execPath}" "${SERVER}" %*\r\n`,
    '.vscode/mcp.json': JSON.stringify({ servers: { info } }),
    ...files,
  };
  const inFolder = Object.entries(all).map(([path, text]) => [join(FOLDER, path), text]);
  return join(tempFolder(Object.fromEntries(inFolder)), FOLDER);
}

async function describe(root, env = {}) {
  // Windows spells it Path, and Wine PATH.
  const others = Object.entries(process.env).filter(([name]) => name.toUpperCase() !== 'PATH');
  const options = { cwd: root, env: { ...Object.fromEntries(others), Path: process.env.PATH, ...env } };
  const { code, stdout, stderr } = await runCli(['call', 'describe'], options);
  assert.equal(code, 0, stderr);
  return JSON.parse(stdout);
}

const allEnd = (pids) => eventually(() => pids.forEach((pid) => assert.throws(() => process.kill(pid, 0))));

async function ask(url) {
  const response = await fetch(url);
  const answer = await response.text();
  if (!response.ok) throw new Error(answer);
  return answer;
}

/** Runs `open`, and speaks to it as its page does. */
async function open(t, root, args) {
  const { url, child } = await startOpen(t, root, args);
  return { origin: new URL(url).origin, child, ...(await connectPage(t, url, { patienceMs: 60_000 })) };
}

test('call passes arguments whole through a .cmd shim, and removes the run folder', async () => {
  const args = ['two words', 'C:\\Program Files (x86)\\data\\', 'a&b|c', ''];
  const root = project({ ...VIA_SHIM, args, cwd: '.\\my tools' });
  const info = await describe(root);
  assert.deepEqual(info.args, args);
  assert.equal(info.cwd, join(root, 'my tools'));
  assert.match(info.runFolder, /^[A-Z]:\\/);
  assert.equal(existsSync(info.runFolder), false);
});

test('call finds a shim on Path by its bare name, and names one that is missing', async () => {
  const root = project({ command: 'info', env: { PATH: '${workspaceFolder}\\my tools' } });
  assert.equal((await describe(root)).path, `${process.env.PATH};${root}\\my tools`);
  const { code, stderr } = await runCli(['call', 'describe', '--', 'no-such-program'], { cwd: root });
  assert.equal(code, 1);
  // Wine's cmd.exe has another exit code for it, so there the shell's own words are passed on.
  assert.match(stderr, /(Cannot start |Can't recognize ')"no-such-program"/);
});

test("a variable's name has no case", async () => {
  const root = project({ ...DIRECT, args: [SERVER, '${env:SHADE}'], env: { colour: 'red' } });
  const { args, colour } = await describe(root, { Shade: 'dark', COLOUR: 'blue' });
  assert.deepEqual({ args, colour }, { args: ['dark'], colour: 'red' });
});

test('call starts a server through cmd /c, as many configs do', async () => {
  const root = project({ command: 'cmd', args: ['/c', 'my tools\\info.cmd', 'plain'] });
  assert.deepEqual((await describe(root)).args, ['plain']);
});

test("Gemini's %NAME% is filled in, in env alone", async () => {
  const info = { ...DIRECT, args: [SERVER, '%SHADE%'], env: { COLOUR: '%shade% red%UNSET%, 5%' } };
  const files = {
    '.vscode/mcp.json': '{"servers":{}}',
    '.gemini/settings.json': JSON.stringify({ mcpServers: { info } }),
  };
  const { args, colour } = await describe(project(undefined, files), { SHADE: 'dark' });
  assert.deepEqual({ args, colour }, { args: ['%SHADE%'], colour: 'dark red, 5%' });
});

test('call signs in to an HTTP server, and names one that is down', async (t) => {
  const { guard } = await serveAuthorization(t, { knowsClient: () => true });
  const { url, close } = await serveQuirk(t, { sessions: true, stream: true }, { guard });
  const root = project({ url, oauth: { clientId: 'ci', clientSecret: 'CANARY-42' } });
  const echo = () => runCli(['call', 'echo', '--input', '{"text":"Grüße"}'], { cwd: root });
  const up = await echo();
  assert.deepEqual([up.code, up.stdout.trim()], [0, 'Grüße'], up.stderr);
  close();
  assert.match((await echo()).stderr, /ECONNREFUSED.*Check that it is running/);
});

test('tap relays an HTTP server across its restart', async (t) => {
  const server = await serveQuirk(t, { sessions: true });
  const client = new Client({ name: 'test-agent', version: '1.0.0' });
  t.after(() => client.close());
  const tap = { command: process.execPath, args: [CLI, 'tap', server.url], cwd: project(), env: process.env };
  await client.connect(new StdioClientTransport(tap));
  assert.equal(await askAgent(client, 'echo', { text: '1' }), 1);
  server.state.sessions.clear();
  await assert.rejects(askAgent(client, 'echo', { text: '2' }), /no longer knew the session/);
  assert.equal(await askAgent(client, 'echo', { text: '2' }), 2);
});

test('call ends a server that stays, and its child', async () => {
  const { pids } = await describe(project({ ...DIRECT, env: { STAYS: '1' } }));
  assert.equal(pids.length, 2);
  await allEnd(pids);
});

test('a server has time to save, also below a shim', async () => {
  const files = { 'saving.cmd': `@echo off\r\n"${process.execPath}" "${SAVING}"\r\n` };
  for (const entry of [{}, { command: '.\\saving.cmd', args: [] }]) {
    const { root, remains } = savingProject(entry, files);
    const { code, stderr } = await runCli(['tools'], { cwd: root });
    assert.equal(code, 0, stderr);
    assert.deepEqual(remains(), savedAfter(1));
  }
});

test('a server has time to save when the command exits abruptly', async () => {
  const exits = `import { readFileSync } from 'node:fs';
    setInterval(() => readFileSync('journal.txt', 'utf8').includes('hang') && process.exit(9), 50);`;
  const { root, remains } = savingProject({}, { 'exits.mjs': exits });
  const args = ['--import', pathToFileURL(join(root, 'exits.mjs')).href, CLI, 'call', 'hang'];
  assert.deepEqual(await once(spawn(process.execPath, args, { cwd: root, stdio: 'ignore' }), 'exit'), [9, null]);
  assert.deepEqual(remains(), savedAfter(1));
});

test('call ends them below a shim too', async (t) => {
  const { pid } = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 10_000)'], { stdio: 'ignore' });
  if (spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']).status !== 0)
    return t.skip("This Wine's taskkill has no /t.");
  await allEnd((await describe(project({ ...VIA_SHIM, env: { STAYS: '1' } }))).pids);
});

test('agent saves and runs a test, and test runs it and writes JUnit', async (t) => {
  const root = project({ ...VIA_SHIM, env: { COLOUR: 'red' } });
  const agent = await connectAgent(t, root);
  const steps = [{ tool: 'describe', expect: { at: { '$.colour': 'red' } } }];
  const { id } = await askAgent(agent, 'save_test', { name: 'Is it: red?', test: { server: 'info', steps } });
  assert.match(JSON.stringify(await askAgent(agent, 'run_test', { testId: id })), /"passed"/);

  const { code, stdout, stderr } = await runCli(['test', '--junit', 'my reports\\junit.xml'], { cwd: root });
  assert.equal(code, 0, stdout + stderr);
  assert.match(readFileSync(join(root, 'my reports/junit.xml'), 'utf8'), /tests="1" failures="0"/);
  assert.equal(readdirSync(join(root, '.mcp-inspector/results', id)).length, 2);
});

test('tap relays and logs a call through a shim', async (t) => {
  const root = project();
  const client = new Client({ name: 'test-agent', version: '1.0.0' });
  const args = [CLI, 'tap', '--', '.\\my tools\\info.cmd', 'two words'];
  t.after(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: root }));
  const info = await askAgent(client, 'describe');
  assert.deepEqual(info.args, ['two words']);
  await eventually(() => assert.match(readFileSync(logFiles(root)[0], 'utf8'), /two words/));
  await client.close();
  await allEnd(info.pids);
});

test('open serves the panel, and its server ends when it is killed', async (t) => {
  const bridge = await open(t, project());
  const page = await ask(bridge.origin);
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(page);
  assert.match(await ask(new URL(script, bridge.origin)), /import/);

  const server = bridge.channel('info');
  const call = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'describe' } };
  server.send({ type: 'stdin', line: JSON.stringify(call) });
  const [{ line }] = await server.framesOf('stdout');
  bridge.child.kill();
  await allEnd(JSON.parse(JSON.parse(line).result.content[0].text).pids);
});

test('open writes whole files', async (t) => {
  const root = project();
  const file = join(root, RECORDS);
  const bridge = await open(t, root);
  const write = (text, version) => bridge.request('writeIfUnchanged', RECORDS, text, version);
  const version = async () => (await bridge.request('readVersioned', RECORDS)).version;

  await t.test('also in a folder that it has to make', async () => {
    for (const text of ['1', '2']) await bridge.request('write', '.mcp-inspector/tests/a b.json', text);
    assert.equal(readFileSync(join(root, '.mcp-inspector/tests/a b.json'), 'utf8'), '2');
  });

  await t.test('and of several writers from one version, one wins', async () => {
    await write('first', '');
    const known = await version();
    const texts = ['a', 'b', 'c', 'd'];
    const versions = await Promise.all(texts.map((text) => write(text, known)));
    assert.deepEqual(
      texts.filter((_text, index) => versions[index]),
      [readFileSync(file, 'utf8')],
    );
  });

  /** Windows cannot replace a file that any program has open, as a virus scanner often does. */
  async function whileOpen(work, meanwhile) {
    const handle = openSync(file, 'r');
    const release = sleep(1000).then(() => (meanwhile?.(), closeSync(handle)));
    return (await Promise.all([work(), release]))[0];
  }

  await t.test('and waits for a reader to let go', async () => {
    await whileOpen(() => bridge.request('write', RECORDS, 'plain'));
    assert.equal(readFileSync(file, 'utf8'), 'plain');
    const known = await version();
    assert.ok(await whileOpen(() => write('conditional', known)));
    assert.equal(readFileSync(file, 'utf8'), 'conditional');
  });

  await t.test('but keeps what was saved while it waited', async () => {
    const known = await version();
    const edit = () => writeFileSync(file, 'from an editor');
    assert.equal(await whileOpen(() => write('late', known), edit), undefined);
    assert.equal(readFileSync(file, 'utf8'), 'from an editor');
    assert.deepEqual(readdirSync(join(root, '.vscode')).sort(), ['inspector-records.json', 'mcp.json']);
  });

  await t.test('and refuses a path with backslashes', async () => {
    const path = '.mcp-inspector/tests/a\\..\\..\\..\\package.json';
    await assert.rejects(bridge.request('write', path, ''), /not one of the inspector's files/);
  });
});

test('open tells of changed files and of saves, with forward slashes', async (t) => {
  const saved = '.mcp-inspector/tests/a.json';
  const root = project(VIA_SHIM, { [saved]: '{}', 'src/my lib/tool.mjs': '' });
  const bridge = await open(t, root, ['--watch-path', `${root}\\src\\**\\*.mjs`]);
  await bridge.message(({ news }) => news && !news.paths && !news.stopped);
  for (const path of [RECORDS, saved]) {
    writeFileSync(join(root, path), '{ }');
    await bridge.message(({ news }) => news?.paths?.includes(path));
  }
  writeFileSync(join(root, 'src/my lib/tool.mjs'), '// saved');
  assert.deepEqual((await bridge.message(({ event }) => event?.type === 'saved')).event.files, ['src/my lib/tool.mjs']);

  const todo = 'Under Wine the watcher holds a deleted folder, so its parent cannot be removed.';
  await t.test('also after a watched folder goes and comes back', { todo }, async () => {
    bridge.messages.length = 0;
    rmSync(join(root, '.mcp-inspector'), { recursive: true });
    await bridge.message(({ news }) => news && !news.paths && !news.stopped);
    await eventually(async () => {
      await bridge.request('write', '.mcp-inspector/tests/b.json', '{}');
      await sleep(500);
      assert.ok(bridge.messages.some(({ news }) => news?.paths?.includes('.mcp-inspector/tests/b.json')));
    });
  });
});
