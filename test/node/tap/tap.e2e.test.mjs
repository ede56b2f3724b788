import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { Client as Client1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioClientTransport1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { InMemoryEventStore } from '@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer, json, text } from 'node:stream/consumers';
import { describe, test } from 'node:test';
import { CLI, eventually, EVERYTHING, FILESYSTEM, runCli, tempFolder } from '../../support/cli.mjs';
import { createTapServer, TAP_SERVER } from '../../support/tap-server.mjs';
import { logFiles, TRAFFIC } from '../../support/traffic-logs.mjs';

const POSIX = { skip: process.platform === 'win32' };
const node = (...args) => ['--', process.execPath, ...args];
const tapLine = (root, args) => [CLI, 'tap', '--root', root, ...args];
const request = (id, name, args = '{}') =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"${name}","arguments":${args}}}\n`;

/** Every log of a project, oldest first, with the last line of each call. */
function logs(root) {
  return logFiles(root).map((file) => {
    const raw = readFileSync(file, 'utf8');
    const lines = raw.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
    const byId = new Map(lines.filter(({ type }) => type === 'call').map((call) => [call.id, call]));
    const calls = [...byId.values()];
    const { clientName, server } = lines.findLast(({ type }) => type === 'session') ?? {};
    const states = calls.map(({ toolName, status, failure }) => `${toolName} ${failure ?? status}`);
    return { file, raw, names: [clientName, server], calls, states, ended: lines.at(-1)?.type === 'end' };
  });
}

async function connect(t, client, Transport, root, args) {
  const transport = new Transport({ command: process.execPath, args: tapLine(root, args), stderr: 'ignore' });
  t.after(() => client.close());
  await client.connect(transport);
  return client;
}

const connect1 = (t, root, args) =>
  connect(t, new Client1({ name: 'old-agent', version: '1' }), StdioClientTransport1, root, args);

function connect2(t, root, args) {
  const options = { capabilities: { elicitation: { form: {} } }, versionNegotiation: { mode: 'auto' } };
  const client = new Client({ name: 'new-agent', version: '1' }, options);
  client.setRequestHandler('elicitation/create', () => ({ action: 'accept', content: { sure: true } }));
  return connect(t, client, StdioClientTransport, root, args);
}

const answer = async (client, name, args) => (await client.callTool({ name, arguments: args })).content[0].text;

function startTap(t, root, args) {
  const child = spawn(process.execPath, tapLine(root, args));
  t.after(() => child.stdin.destroy());
  return child;
}

async function finish(child) {
  const [stdout, stderr, [code, signal]] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, code, signal };
}

function pipeThrough(t, root, args, input) {
  const child = startTap(t, root, args);
  child.stdin.end(input);
  return finish(child);
}

async function listen(t, handler) {
  const http = createServer(handler);
  await once(http.listen(0, '127.0.0.1'), 'listening');
  t.after(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${http.address().port}/mcp`;
}

/** SDK 1.x servers behind Streamable HTTP, one for each session. */
async function listenWithSessions(t, makeServer, options) {
  const sessions = new Map();
  const url = await listen(t, async (incoming, response) => {
    const id = incoming.headers['mcp-session-id'];
    if (id && !sessions.has(id)) return response.writeHead(404).end();
    if (id) return sessions.get(id).handleRequest(incoming, response);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (newId) => void sessions.set(newId, transport),
      onsessionclosed: (oldId) => void sessions.delete(oldId),
      ...options,
    });
    await makeServer().connect(transport);
    await transport.handleRequest(incoming, response);
  });
  return { url, sessions };
}

function everything(t) {
  const { server, cleanup } = createEverything();
  t.after(() => cleanup());
  return server;
}

/** Calls, confirms and cancels on 2026-07-28. The client's probe for the version leaves no session. */
async function useDepot(t, root, args, isWaiting = () => {}) {
  const client = await connect2(t, root, args);
  assert.equal(client.getNegotiatedProtocolVersion(), '2026-07-28');
  await client.listTools();
  assert.equal(await answer(client, 'locate', { zone: 'Zürich' }), 'Zürich');
  assert.equal(await answer(client, 'ship'), 'shipped');
  const stop = new AbortController();
  const waiting = client.callTool({ name: 'wait' }, { signal: stop.signal });
  await eventually(() => (assert.equal(logs(root)[0].states[2], 'wait running'), isWaiting()));
  stop.abort();
  await assert.rejects(waiting);
  await eventually(() => assert.equal(logs(root)[0].states[2], 'wait cancelled'));
  const [{ names, states, calls }, ...others] = logs(root);
  assert.deepEqual([names, others], [['new-agent', 'depot'], []]);
  assert.deepEqual(states, ['locate completed', 'ship completed', 'wait cancelled']);
  assert.deepEqual(calls[1].annotations, { destructiveHint: true });
}

describe('tap in front of a stdio server', { concurrency: 2 }, () => {
  test('a 1.x client works with server-filesystem, and its calls appear while it runs', async (t) => {
    const root = tempFolder({ 'note.txt': 'hello' });
    const client = await connect1(t, root, node(FILESYSTEM, root));
    await client.listTools();
    assert.equal(await answer(client, 'read_text_file', { path: join(root, 'note.txt') }), 'hello');
    await answer(client, 'read_text_file', { path: join(root, 'missing.txt') });
    await eventually(() =>
      assert.deepEqual(logs(root)[0].states, ['read_text_file completed', 'read_text_file tool-error']),
    );
    assert.equal(logs(root)[0].ended, false);
    await client.close();
    const [{ names, calls, ended }] = logs(root);
    assert.deepEqual([names, ended], [['old-agent', 'secure-filesystem-server'], true]);
    assert.deepEqual([calls[0].annotations.readOnlyHint, calls[0].result.content[0].text], [true, 'hello']);
  });

  test('several taps run at once, each under its config key or --name, and log no secret', async (t) => {
    const root = tempFolder({
      'mcp.json': JSON.stringify({
        servers: {
          keyed: { command: process.execPath, args: [EVERYTHING], env: { KEY: 'CANARY-42' } },
          other: { command: 'never-started' },
        },
      }),
    });
    const config = ['--config', join(root, 'mcp.json')];
    const clients = await Promise.all([
      connect2(t, root, [...config, '--name', 'keyed']),
      connect1(t, root, ['--name', 'flagged', ...node(EVERYTHING)]),
    ]);
    for (const client of clients) assert.equal(await answer(client, 'echo', { message: 'hi' }), 'Echo: hi');
    await Promise.all(clients.map((client) => client.close()));
    assert.deepEqual(
      logs(root)
        .map(({ names, states }) => [...names, ...states])
        .sort(),
      [
        ['new-agent', 'keyed', 'echo completed'],
        ['old-agent', 'flagged', 'echo completed'],
      ],
    );
    assert.ok(logs(root).every(({ raw }) => !raw.includes('CANARY')));
    const { code, stderr } = await runCli(['tap', '--root', root, ...config]);
    assert.deepEqual([code, /Pick one with --name: keyed, other/.test(stderr)], [2, true]);
  });

  test("a tap finds its own key in the project's config", async (t) => {
    const server = node('-e', 'process.stdin.resume()');
    const entry = { command: 'node', args: tapLine('${workspaceFolder}', server) };
    const root = tempFolder({ '.vscode/mcp.json': JSON.stringify({ servers: { shop: entry } }), '.mcp.json': '{' });
    const { stderr } = await pipeThrough(t, root, server, request(1, 'sum'));
    assert.deepEqual([logs(root)[0].names[1], stderr], ['shop', '']);
  });

  test('on 2026-07-28, names, retries and cancellations are understood', (t) =>
    useDepot(t, tempFolder(), node(TAP_SERVER)));

  test('bytes, stderr, arguments and the exit code pass unchanged', async (t) => {
    const root = tempFolder();
    const script =
      'process.stdin.pipe(process.stdout); console.error(process.argv.slice(1).join("|")); process.exitCode = 7';
    const input = Buffer.concat([
      Buffer.from(`warming up\r\n${request(1, 'get', '{ "id": 9007199254740993 }')}`),
      randomBytes(3_000_000),
    ]);
    const words = ['D:\\new\\tool.js', '--tag=a b', '--help', ''];
    const { stdout, stderr, code } = await pipeThrough(t, root, node('-e', script, '--', ...words), input);
    assert.deepEqual([stdout.equals(input), stderr, code], [true, `${words.join('|')}\n`, 7]);
    const [call] = logs(root)[0].calls;
    assert.deepEqual([call.input, call.failure], ['{"id":9007199254740993}', 'connection-lost']);
    assert.equal(call.error.message, 'The server exited with code 7.');
  });

  test('signals reach the server, and its death by one is repeated', POSIX, async (t) => {
    const root = tempFolder();
    const script =
      'process.on("SIGINT", () => console.log("ignored")); process.stdin.on("data", () => console.log("got"))';
    const child = startTap(t, root, node('-e', script));
    child.stdin.write(request(1, 'slow'));
    await once(child.stdout, 'data');
    child.kill('SIGINT');
    assert.equal(String(await once(child.stdout, 'data')), 'ignored\n');
    child.kill('SIGTERM');
    assert.deepEqual(await once(child, 'exit'), [null, 'SIGTERM']);
    const [{ states, ended }] = logs(root);
    assert.deepEqual([states, ended], [['slow connection-lost'], true]);
  });

  test('a process that the server leaves behind does not hold up the exit', POSIX, async (t) => {
    const child = startTap(t, tempFolder(), ['--', 'sh', '-c', 'sleep 60 2>&- & echo $!; exit 3']);
    const { stdout, code } = await finish(child);
    assert.equal(code, 3);
    assert.ok(process.kill(Number(stdout)), 'It is still there to be stopped.');
  });

  test('a secret that an error quotes reaches the agent, but not the log', async () => {
    const root = tempFolder();
    const reply = '{"jsonrpc":"2.0","id":1,"error":{"code":1,"message":"Bad key CANARY-42"}}';
    const server = node('-e', `process.stdin.once('data', () => console.log('${reply}'))`);
    const child = spawn(process.execPath, tapLine(root, server), { env: { ...process.env, SHOP_KEY: 'CANARY-42' } });
    child.stdin.end(request(1, 'sum'));
    assert.equal(String((await finish(child)).stdout), `${reply}\n`);
    assert.equal(logs(root)[0].calls[0].error.message, 'Bad key [hidden]');
  });

  test('a command that does not exist is named', async (t) => {
    const { code, stderr } = await finish(startTap(t, tempFolder(), ['--', 'no-such-command-here']));
    assert.deepEqual([code, /Cannot start "no-such-command-here"/.test(stderr)], [127, true]);
  });

  test('a folder that cannot be written breaks nothing, and logging catches up when it can', async (t) => {
    const root = tempFolder({ '.mcp-inspector': 'a file in the way' });
    const child = startTap(t, root, node('-e', 'process.stdin.pipe(process.stdout)'));
    const finished = finish(child);
    child.stdin.write(request(1, 'first'));
    await once(child.stderr, 'readable');
    rmSync(join(root, '.mcp-inspector'));
    child.stdin.end(request(2, 'second'));
    const { stdout, stderr, code } = await finished;
    assert.deepEqual([String(stdout), code], [request(1, 'first') + request(2, 'second'), 0]);
    assert.match(stderr, /^[^\n]*Cannot write the traffic log[^\n]*\n$/);
    assert.deepEqual(
      logs(root)[0].calls.map(({ toolName }) => toolName),
      ['first', 'second'],
    );
  });

  test('a log that runs out of room breaks nothing', POSIX, async () => {
    const input = request(1, 'big', JSON.stringify({ text: 'x'.repeat(100_000) }));
    const line = [process.execPath, ...tapLine(tempFolder(), ['--', 'cat'])];
    const child = spawn('sh', ['-c', 'ulimit -f 2; exec "$@"', 'sh', ...line]);
    child.stdin.end(input);
    const { stdout, stderr, code } = await finish(child);
    assert.deepEqual([String(stdout) === input, code], [true, 0]);
    assert.match(stderr, /Cannot write the traffic log \(EFBIG/);
  });

  test('an idle log is touched but does not grow, and a removed one is replaced', async (t) => {
    const root = tempFolder();
    const child = startTap(t, root, node('-e', 'process.stdin.resume()'));
    child.stdin.write(request(1, 'before'));
    await eventually(() => assert.deepEqual(logs(root)[0].states, ['before running']));
    const [first] = logs(root);
    utimesSync(first.file, 1, 1);
    await eventually(() => assert.ok(statSync(first.file).mtimeMs > 1000));
    assert.equal(logs(root)[0].raw, first.raw);
    rmSync(join(root, '.mcp-inspector'), { recursive: true });
    child.stdin.end();
    await finish(child);
    const [second] = logs(root);
    assert.deepEqual([second.states, second.ended], [['before connection-lost'], true]);
    assert.notEqual(second.calls[0].id, first.calls[0].id);
  });

  test('the newest 100 logs are kept', async (t) => {
    const paths = Array.from({ length: 105 }, (_, index) => `${TRAFFIC}/${index}.jsonl`);
    const root = tempFolder(Object.fromEntries(paths.map((path) => [path, ''])));
    paths.forEach((path, index) => utimesSync(join(root, path), index + 1, index + 1));
    await pipeThrough(t, root, node('-e', 'process.stdin.resume()'), request(1, 'sum'));
    assert.deepEqual(
      paths.filter((path) => !existsSync(join(root, path))),
      paths.slice(0, 6),
    );
  });
});

describe('tap in front of an HTTP server', { concurrency: 2 }, () => {
  for (const [name, connectAgent] of Object.entries({ '1.x': connect1, '2.x': connect2 })) {
    test(`a ${name} client works with server-everything, also after it forgets the session`, async (t) => {
      const root = tempFolder();
      const { url, sessions } = await listenWithSessions(t, () => everything(t));
      const client = await connectAgent(t, root, [url]);
      await client.listTools();
      assert.equal(await answer(client, 'echo', { message: 'one' }), 'Echo: one');
      sessions.clear();
      await assert.rejects(answer(client, 'echo', { message: 'two' }), /no longer knew the session/);
      assert.equal(await answer(client, 'echo', { message: 'three' }), 'Echo: three');
      await client.close();
      const [{ names, states, ended }, ...others] = logs(root);
      assert.deepEqual(states, ['echo completed', 'echo protocol-error', 'echo completed']);
      assert.deepEqual([names[1], ended, others, sessions.size], ['mcp-servers/everything', true, [], 0]);
    });
  }

  test("on 2026-07-28 the protocol's headers are added, and cancelling closes the stream", async (t) => {
    const seen = [];
    const zones = [];
    const handle = toNodeHandler(createMcpHandler(() => createTapServer(seen), { legacy: 'reject' }));
    const url = await listen(t, (incoming, response) => {
      if (incoming.headers['mcp-name'] === 'locate') zones.push(incoming.headers['mcp-param-zone']);
      return handle(incoming, response);
    });
    await useDepot(t, tempFolder(), [url], () => assert.deepEqual(seen, ['waiting']));
    await eventually(() => assert.deepEqual(seen, ['waiting', 'aborted']));
    assert.deepEqual(zones, [`=?base64?${Buffer.from('Zürich').toString('base64')}?=`]);
  });

  test('an interrupted stream is resumed, and notifications outside a request arrive', async (t) => {
    const server = new McpServer({ name: 'poller', version: '1' });
    server.registerTool('poll', {}, ({ closeSSEStream }) => {
      closeSSEStream();
      return new Promise((resolve) => setTimeout(resolve, 20, { content: [{ type: 'text', text: 'resumed' }] }));
    });
    const { url } = await listenWithSessions(t, () => server, {
      eventStore: new InMemoryEventStore(),
      retryInterval: 100,
    });
    const client = await connect1(t, tempFolder(), [url]);
    let changes = 0;
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => void changes++);
    assert.equal(await answer(client, 'poll'), 'resumed');
    await eventually(() => (server.sendToolListChanged(), assert.ok(changes)));
  });

  test('a server with only the old HTTP+SSE transport works', async (t) => {
    let transport;
    const url = await listen(t, (incoming, response) => {
      if (incoming.method === 'GET')
        return everything(t).connect((transport = new SSEServerTransport('/post', response)));
      return incoming.url.startsWith('/post')
        ? transport.handlePostMessage(incoming, response)
        : response.writeHead(405).end();
    });
    const root = tempFolder();
    const client = await connect2(t, root, [url]);
    assert.equal(await answer(client, 'echo', { message: 'hi' }), 'Echo: hi');
    await client.close();
    assert.deepEqual(logs(root)[0].states, ['echo completed']);
  });

  test('every request gets a reply, digits survive, and no secret is shown', async (t) => {
    const url = await listen(t, async (incoming, response) => {
      const { id, params } = await json(incoming);
      if (params.name === 'refused') return response.writeHead(422).end(`nope: ${incoming.headers.authorization}`);
      if (params.name === 'cut') return incoming.socket.destroy();
      if (params.name === 'silent') return response.writeHead(200, { 'content-type': 'text/event-stream' }).end();
      response.writeHead(200, { 'content-type': 'application/json' });
      response.end(`{"jsonrpc":"2.0","id":${id},\n"result":{"content":[],"structuredContent":{"n":9007199254740993}}}`);
    });
    const entry = { url: `${url}?key=CANARY-43`, headers: { Authorization: 'Bearer CANARY-42' } };
    const root = tempFolder({ 'mcp.json': JSON.stringify({ mcpServers: { shop: entry } }) });
    const input = ['refused', 'cut', 'silent', 'exact'].map((name, id) => request(id, name)).join('');
    const { stdout, stderr, code } = await pipeThrough(t, root, ['--config', join(root, 'mcp.json')], input);
    const replies = String(stdout).trim().split('\n').sort();
    assert.deepEqual([replies.map((line) => JSON.parse(line).id), code], [[0, 1, 2, 3], 0]);
    assert.match(replies[0], /HTTP 422: nope: \[hidden\]/);
    const [{ states, raw }] = logs(root);
    assert.deepEqual(states.sort(), [
      'cut connection-lost',
      'exact completed',
      'refused protocol-error',
      'silent connection-lost',
    ]);
    for (const output of [replies[3], raw]) assert.match(output, /"n":9007199254740993/);
    assert.doesNotMatch(stdout + stderr + raw, /CANARY/);
  });
});
