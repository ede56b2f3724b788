// The two sides of the `/vscode` entry, joined without VS Code. `npm run test:vscode` runs them inside it.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { hostWebview } from '../../../dist/node/webview-host.js';
import { eventually, inRepo, tempFolder } from '../../support/cli.mjs';
import { newProfile, recordsIn } from '../../support/page.mjs';
import { serveHttp } from '../../support/servers/http.mjs';
import { serveAuthorization, visit } from '../../support/servers/oauth.mjs';
import { serveSdk1 } from '../../support/servers/sdk1.mjs';
import { savedAfter, savingProject } from '../../support/saving-project.mjs';
import { fakeEditor } from '../../support/fake-editor.mjs';
import { abacus, running, started } from '../../support/webview-project.mjs';
import { reportedAnswer, watchedProject } from '../../support/watched-project.mjs';

const PAGE = `<!doctype html><script type="module">
  import { connectWebview } from './vscode-webview.js';
  window.ready = connectWebview({ postMessage: toHost });
</script>`;

const inputs = [{ type: 'promptString', id: 'word' }];
const project = (servers, files) => tempFolder({ '.vscode/mcp.json': JSON.stringify({ inputs, servers }), ...files });
const uriOf = (fsPath) => ({ scheme: 'file', fsPath });

function serveBundle({ url }, response) {
  const file = inRepo(`dist/browser/${basename(url)}`);
  if (url === '/') response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  else if (existsSync(file)) response.writeHead(200, { 'content-type': 'text/javascript' }).end(readFileSync(file));
  else response.writeHead(404).end();
}

/** A page joined to a host for `folder`. */
async function openWebview(t, folder, editor = fakeEditor(), options = {}) {
  const host = hostWebview(editor.vscode, editor.panel, { folder: uriOf(folder), ...options });
  t.after(() => host.dispose());
  const page = await (await newProfile(t)).newPage();
  await page.exposeFunction('toHost', (message) => void editor.events.emit('from page', message));
  editor.events.on('to page', (message) => {
    // As in VS Code, a message to a page that is going away is lost.
    void Promise.allSettled([page.evaluate((data) => postMessage(data, origin), message)]);
  });
  await page.goto((await serveHttp(t, serveBundle)).origin);
  const use = (method, ...args) =>
    page.evaluate(async ([name, values]) => (await window.ready)[name](...values), [method, args]);
  /** The servers reach the page a moment after the folder does. */
  const call = (server, tool, input = {}) => eventually(() => use('callTool', { server, tool, input }));
  return { ...editor, host, page, use, call };
}

/** Posts as a page would, and gives the host's answer. */
function post({ events, posted }, message) {
  events.emit('from page', { mcpInspector: message });
  const answer = () => posted.map(({ mcpInspector }) => mcpInspector).find(({ id }) => id === message.id);
  return eventually(() => answer() ?? assert.fail('No answer came.'));
}

test('a call is rated into the records file, and no server outlives its page or its panel', async (t) => {
  const folder = project({ abacus: abacus() });
  const { page, events, use, call, warnings } = await openWebview(t, folder);
  events.emit('from page', { type: "the author's own message" });
  const { id, output } = await call('abacus', 'sum', { a: 40, b: 2 });
  assert.equal(output[0].text, '41');
  await use('rate', id, 'bad', 'Should be 42');
  await eventually(() => assert.equal(recordsIn(folder)[0].comment, 'Should be 42'));

  await page.reload();
  await call('abacus', 'argument');
  assert.deepEqual(running(folder), [started(folder)[1]]);
  events.emit('dispose');
  await eventually(() => assert.deepEqual(running(folder), []));
  assert.deepEqual([events.eventNames(), warnings], [['to page'], []]);
});

test('a running call finishes after its panel has closed', async (t) => {
  const { root, notes, remains } = savingProject();
  const { page, host, call } = await openWebview(t, root);
  await call('saving', 'count');
  await page.evaluate(() => void window.ready.then((it) => it.callTool({ tool: 'write' })));
  await notes('write');
  const disposed = host.dispose();
  const next = await openWebview(t, root);
  const count = () => next.use('callTool', { server: 'saving', tool: 'count' });
  await eventually(() => assert.rejects(count(), /Its earlier process is finishing/));
  await next.host.dispose();
  writeFileSync(join(root, 'go.txt'), '');
  await disposed;
  assert.deepEqual([readFileSync(join(root, 'data.txt'), 'utf8'), remains()], ['whole', savedAfter(1)]);
});

for (const [way, entry, options] of [
  ['the watch option', {}, { watch: true }],
  ["a config's dev.watch", { dev: { watch: '*.mjs' } }, {}],
]) {
  test(`with ${way}, a save reruns a flag`, async (t) => {
    const { root, save } = watchedProject({ entry });
    const { call, use } = await openWebview(t, root, fakeEditor(), options);
    await call('oracle', 'answer');
    await eventually(() => use('getRecord', 'answer').then(({ rating }) => assert.equal(rating, 'bad')));
    save('right');
    await eventually(async () => assert.equal(await reportedAnswer(root), 'right'));
  });
}

test('an untrusted workspace asks for nothing and starts nothing, until it is trusted', async (t) => {
  const folder = project({ abacus: abacus('${input:word}') });
  const webview = await openWebview(t, folder, fakeEditor({ isTrusted: false, answer: 'chalk' }));
  await eventually(() => assert.match(JSON.stringify(webview.posted), /"notice":"[^"]*Restricted Mode/));
  assert.match((await post(webview, { type: 'open', id: 'x', server: 'abacus' })).frame.reason, /Restricted Mode/);
  assert.deepEqual([webview.prompts, started(folder)], [[], []]);
  webview.grantTrust();
  assert.equal((await webview.call('abacus', 'argument')).output[0].text, 'chalk');
});

test('an edit of the config replaces the servers, reports a faulty one, and asks for no input twice', async (t) => {
  const folder = project({ first: abacus('${input:word}') });
  const { events, use, call, prompts, warnings } = await openWebview(t, folder, fakeEditor({ answer: 'chalk' }));
  await call('first', 'argument');
  const servers = { second: abacus('${input:word}'), faulty: {} };
  writeFileSync(join(folder, '.vscode/mcp.json'), JSON.stringify({ inputs, servers }));
  events.emit('change');
  assert.equal((await call('second', 'argument')).output[0].text, 'chalk');
  assert.deepEqual([running(folder), prompts.length], [[started(folder)[1]], 1]);
  assert.match(warnings.join(), /Skipped "faulty"/);
  await assert.rejects(use('listTools', 'faulty'), /Cannot read .vscode.mcp.json: servers.faulty/);
});

test("a page gets only the inspector's files and the listed servers", async (t) => {
  const webview = await openWebview(t, project({}));
  await webview.page.evaluate(() => window.ready.then(() => {}));
  for (const path of ['.vscode/mcp.json', '../x']) {
    const { error } = await post(webview, { type: 'request', id: path, method: 'read', args: [path] });
    assert.match(error, /not one of the inspector's files/);
  }
  assert.match(
    (await post(webview, { type: 'open', id: 'x', server: 'node' })).frame.reason,
    /no server called "node"/,
  );
});

test("an extension's own server signs in through the editor, and the page never sees the token", async (t) => {
  const authorization = await serveAuthorization(t);
  const { url } = await serveSdk1(t, { guard: authorization.guard });
  const stored = new Map();
  const secrets = { get: async (key) => stored.get(key), store: async (key, value) => void stored.set(key, value) };
  const editor = fakeEditor({ openExternal: (address) => visit(address).then(() => true) });
  const { call, posted } = await openWebview(t, tempFolder(), editor, { secrets, servers: [{ name: 'own', url }] });
  assert.equal((await call('own', 'echo')).status, 'completed');
  const token = JSON.parse([...stored.values()][0]).tokens.access_token;
  assert.ok(token && !JSON.stringify(posted).includes(token));
});

test('bad options are named', () => {
  const { vscode, panel } = fakeEditor();
  const folder = uriOf(tempFolder());
  const twin = { name: 'a', command: 'node' };
  for (const [options, message] of [
    [{ folder: folder.fsPath }, /folder must be the Uri/],
    [{ folder, servers: [{ name: 'a' }] }, /servers\[0\]\.command must be/],
    [{ folder, servers: [{ name: 'a', url: 'ftp://127.0.0.1' }] }, /servers\[0\]\.url is not/],
    [{ folder, servers: [twin, twin] }, /Two servers are called "a"/],
  ]) {
    assert.throws(() => hostWebview(vscode, panel, options), message);
  }
});

test("the folder's .env is hidden as it is at a server's start, and only its MCP_TEST_* reach the page", async (t) => {
  const folder = project({ abacus: abacus('added-later') }, { '.env': 'MCP_TEST_USER=ada' });
  const editor = await openWebview(t, folder);
  await eventually(() => assert.ok(editor.posted.some((message) => JSON.stringify(message).includes('abacus'))));
  writeFileSync(join(folder, '.env'), 'MCP_TEST_USER=ada\nDB_PASSWORD=added-later');
  assert.equal((await editor.call('abacus', 'argument')).output[0].text, '[hidden]');
  const { value } = await post(editor, { type: 'request', id: 'variables', method: 'testVariables', args: [] });
  assert.deepEqual(value, { MCP_TEST_USER: 'ada' });
});
