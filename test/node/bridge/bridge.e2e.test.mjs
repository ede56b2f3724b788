import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { eventually, inRepo, runCli, startOpen, tempFolder } from '../../support/cli.mjs';
import { connectPage } from '../../support/host-page.mjs';
import { isRunning, POSIX_ONLY } from '../../support/processes.mjs';
import { serveAuthorization, visit } from '../../support/servers/oauth.mjs';
import { serveRaw } from '../../support/servers/raw.mjs';

const RAW = inRepo('test/support/servers/raw-stdio.mjs');
const STUBBORN = inRepo('test/support/servers/stubborn.mjs');
const RECORDS = '.vscode/inspector-records.json';

/** A server that leaves a file behind when it starts. */
const marking = (file) => [
  '--',
  process.execPath,
  '-e',
  'fs.writeFileSync(process.argv[1], ""); console.log("up")',
  file,
];

/** Starts `open`, and talks to it as its page does. */
async function openBridge(t, root, args) {
  const launch = await startOpen(t, root, args);
  const { origin, port, hash } = new URL(launch.url);
  const token = hash.replace('#token=', '');
  const authorized = { authorization: `Bearer ${token}` };

  // `fetch` would not let us set Host.
  async function ask(path, { headers = authorized } = {}) {
    const [response] = await once(get(origin, { path, headers, agent: false }), 'response');
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }

  const connect = (options) => connectPage(t, launch.url, options);
  return { ...launch, ...(await connect()), port, token, authorized, ask, connect };
}

const callOf = (name, args = {}) =>
  JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } });

test('the guards', async (t) => {
  const outside = tempFolder({ 'secret.json': 'outside' });
  const root = tempFolder({ '.vscode/mcp.json': '{"servers":{}}', '.mcp-inspector/tests/a.json': '{}' });
  const marker = join(tempFolder(), 'started');
  const bridge = await openBridge(t, root, marking(marker));
  const { ask, connect, channel, request, authorized, port, token, stderr, url } = bridge;

  await t.test('a request with no token, a wrong one or one in the URL is refused', async () => {
    for (const headers of [{}, { authorization: 'Bearer wrong' }]) {
      assert.equal((await ask(`/bridge?token=${token}`, { headers })).status, 401);
    }
    for (const protocols of [[], ['mcp-inspector', 'wrong']]) {
      await assert.rejects(connect({ protocols, path: `/bridge?token=${token}` }), /401/);
    }
    // A static file needs no token, and must not be a way to the socket.
    await assert.rejects(connect({ protocols: [], path: '/' }), /Unexpected server response/);
  });

  await t.test('a foreign Origin or Host is refused, even with the token', async () => {
    for (const foreign of [
      { origin: 'http://other.test' },
      { origin: 'null' },
      { origin: 'http://127.0.0.1:1' },
      { host: `other.test:${port}` },
    ]) {
      for (const path of ['/', '/bridge']) {
        assert.equal((await ask(path, { headers: { ...authorized, ...foreign } })).status, 403);
      }
      await assert.rejects(connect(foreign.host ? { headers: foreign } : foreign), /403/);
    }
  });

  await t.test('none of that started the server or wrote a file', async () => {
    await assert.rejects(connect({ path: '/bridge/other' }), /404/);
    assert.match((await channel('node').framesOf('closed'))[0].reason, /no server called "node"/);
    assert.ok(!existsSync(marker) && !existsSync(join(root, RECORDS)));
    await channel().framesOf('stdout');
    assert.ok(existsSync(marker));
  });

  await t.test("only the inspector's own files can be reached", async () => {
    await request('write', RECORDS, 'größe');
    assert.equal(await request('read', RECORDS), 'größe');
    const { version } = await request('readVersioned', RECORDS);
    const replace = () => request('writeIfUnchanged', RECORDS, '{}', version);
    assert.match(`${await replace()} ${await replace()}`, /^[\da-f]+ undefined$/);
    assert.deepEqual(await request('list', '.mcp-inspector/tests'), ['a.json']);
    const paths = [
      '../x',
      '.vscode/mcp.json',
      '.vscode',
      '',
      join(outside, 'secret.json'),
      '.mcp-inspector/tests/../../.vscode/mcp.json',
      '.mcp-inspector/tests/..\\..\\x.json',
      `${RECORDS}\0`,
    ];
    const others = {
      ...{ read: [], readVersioned: [], readConflict: [], readBase64: [0, 9], list: [], stat: [], remove: [] },
      ...{ write: [''], writeIfUnchanged: ['', ''], patchIfUnchanged: [[], ''] },
    };
    for (const path of [...paths, [RECORDS]]) {
      for (const [method, args] of Object.entries(others)) {
        await assert.rejects(request(method, path, ...args), /not one of the inspector's files/, `${method} ${path}`);
      }
    }
    assert.equal((await ask('/../../package.json')).status, 404);
  });

  await t.test('a symbolic link is not followed', POSIX_ONLY, async () => {
    symlinkSync(join(outside, 'secret.json'), join(root, '.mcp-inspector/tests/link.json'));
    mkdirSync(join(root, '.mcp-inspector/results'));
    symlinkSync(outside, join(root, '.mcp-inspector/results/out'));
    for (const path of ['tests/link.json', 'results/out/secret.json', 'results/out/new.json']) {
      for (const op of ['read', 'write', 'remove']) {
        await assert.rejects(request(op, `.mcp-inspector/${path}`, ''), /is a symbolic link/);
      }
    }
    await assert.rejects(request('list', '.mcp-inspector/results/out'), /is a symbolic link/);
    assert.deepEqual(readdirSync(outside), ['secret.json']);
    assert.equal(readFileSync(join(outside, 'secret.json'), 'utf8'), 'outside');
  });

  await t.test('malformed input is named, and the bridge lives on', async () => {
    for (const method of ['chmod', 'prepare', 'constructor']) {
      await assert.rejects(request(method, RECORDS), new RegExp(`no method "${method}"`));
    }
    await assert.rejects(request('write', RECORDS), /text must be a string/);
    for (const message of ['{', 'null', '{}']) {
      const { socket } = await connect();
      socket.send(message);
      await once(socket, 'close');
    }
    await eventually(() => assert.match(stderr(), /connection failed: The message has no known type/));
    assert.equal(await request('read', RECORDS), '{}');
  });

  await t.test('the token is in the fragment, and in no response or log', async () => {
    assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{32}$/);
    const seen = [await ask('/'), await ask('/bridge'), bridge.messages, bridge.socket.protocol, stderr()];
    assert.ok(!JSON.stringify(seen).includes(token));
  });
});

test("a server's headers, environment and URL credentials reach neither the page nor the console", async (t) => {
  const guard = ({ headers, url }, response) =>
    response.writeHead(400, { 'x-echo': headers['x-key'] }).end(`${headers['x-key']} ${url}`);
  const { url } = await serveRaw(t, { guard });
  const servers = {
    remote: { url: `${url}?key=CANARY-41`, headers: { 'X-Key': 'CANARY-42' } },
    local: {
      command: process.execPath,
      args: ['-e', 'console.error(process.env.KEY)', 'CANARY-44'],
      env: { KEY: 'CANARY-43' },
    },
  };
  const root = tempFolder({ 'mcp.json': JSON.stringify({ servers }) });
  const { messages, channel, stderr } = await openBridge(t, root, ['--config', join(root, 'mcp.json')]);
  const [remote, local] = [channel('remote'), channel('local')];
  remote.send({ type: 'fetch', id: 1, method: 'POST', headers: [], body: '{}' });
  assert.equal((await remote.framesOf('chunk'))[0].text, '[hidden] /mcp?[hidden]');
  assert.equal((await local.framesOf('stderr'))[0].line, '[hidden]');
  assert.doesNotMatch(JSON.stringify([messages, stderr()]), /CANARY/);
});

test('a project keeps its port and store, and a second launch starts only its own server', async (t) => {
  const root = tempFolder();
  const [a, b] = ['a', 'b'].map((name) => join(root, name));
  const first = await openBridge(t, root, marking(a));
  const page = (await first.ask('/')).body;
  assert.equal(await first.stop(), 0);

  const second = await openBridge(t, root, marking(b));
  // Some other program on this machine may happen to hold the usual port.
  const usualPort = ({ port, stderr }) => /Port (\d+) is busy/.exec(stderr())?.[1] ?? port;
  assert.equal((await second.ask('/')).body, page);
  assert.equal(usualPort(second), usualPort(first));
  assert.equal((await second.ask('/bridge', { headers: first.authorized })).status, 401);
  await second.channel().framesOf('stdout');
  assert.deepEqual([existsSync(a), existsSync(b)], [false, true]);

  await t.test('a busy usual port is explained, and another is used', async (t) => {
    const third = await openBridge(t, root, marking(b));
    assert.notEqual(third.port, second.port);
    await eventually(() =>
      assert.match(
        third.stderr(),
        new RegExp(`Port ${usualPort(second)} is busy.*${third.port} is used.*history per port`),
      ),
    );
  });

  await t.test('a busy --port is an error', async () => {
    const { code, stdout, stderr } = await runCli([
      'open',
      '--no-open',
      '--root',
      root,
      '--port',
      second.port,
      ...marking(b),
    ]);
    assert.deepEqual([code, stdout], [1, '']);
    assert.match(stderr, new RegExp(`Port ${second.port} is busy. Free it`));
  });

  await t.test('another project gets another store', async (t) => {
    assert.notEqual((await (await openBridge(t, tempFolder(), marking(b))).ask('/')).body, page);
  });
});

test('arguments reach the child unchanged, and each channel gets a fresh process', async (t) => {
  const args = [
    'D:\\new\\tool.js',
    '--tag=a b',
    '',
    '"quoted"',
    '$HOME',
    '%PATH%',
    '*',
    'a;b|c',
    '--port',
    '--',
    '--help',
    'größe',
  ];
  const { channel } = await openBridge(t, tempFolder(), ['--', process.execPath, RAW, '{}', ...args]);
  async function describeProcess() {
    const { send, framesOf } = channel();
    send({ type: 'stdin', line: callOf('process') });
    return JSON.parse(JSON.parse((await framesOf('stdout'))[0].line).result.content[0].text);
  }
  const [first, second] = await Promise.all([describeProcess(), describeProcess()]);
  assert.deepEqual(first.args, args);
  assert.notEqual(first.pid, second.pid);
});

test('a restart waits for the old process, which may hold a port', async (t) => {
  const lingers = 'console.log(process.pid); setInterval(() => {}, 1000)';
  const { channel, socket, connect } = await openBridge(t, tempFolder(), ['--', process.execPath, '-e', lingers]);
  const pidOf = async ({ framesOf }) => (await framesOf('stdout'))[0].line;
  const old = channel();
  const first = await pidOf(old);
  const closed = old.close();
  const second = await pidOf(channel());
  assert.equal(isRunning(first), false);
  await closed;

  // As when the tab reloads.
  socket.close();
  await once(socket, 'close');
  await pidOf((await connect()).channel());
  assert.equal(isRunning(second), false);
});

test('a channel that floods holds up neither another channel nor a file request on its socket', async (t) => {
  const flooding = ['--', process.execPath, inRepo('test/support/servers/flooding.mjs')];
  const { channel, request } = await openBridge(t, tempFolder({ [RECORDS]: '{}' }), flooding);
  const [loud, quiet] = [channel(), channel()];
  loud.send({ type: 'stdin', line: callOf('flood', { kind: 'stderr', ms: 600_000 }) });
  await eventually(async () => assert.match((await loud.framesOf('stderr')).at(-1).line, /dropped/));
  quiet.send({ type: 'stdin', line: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' }) });
  assert.match((await quiet.framesOf('stdout'))[0].line, /"flood"/);
  assert.equal(await request('read', RECORDS), '{}');
  await quiet.close();
});

for (const signal of ['SIGINT', 'SIGHUP', 'SIGKILL']) {
  test(
    `a closed tab, then ${signal}, leave no child or grandchild, though they ignore signals`,
    POSIX_ONLY,
    async (t) => {
      const { connect, child } = await openBridge(t, tempFolder(), ['--', process.execPath, STUBBORN]);
      const tabs = [await connect(), await connect()];
      const pidsOf = async ({ channel }) => (await channel().framesOf('stdout', 2)).map(({ line }) => Number(line));
      const [closed, kept] = await Promise.all(tabs.map(pidsOf));
      t.after(() => [...closed, ...kept].filter(isRunning).forEach((pid) => process.kill(pid, 'SIGKILL')));

      tabs[0].socket.terminate();
      await eventually(() => assert.deepEqual(closed.filter(isRunning), []));
      assert.deepEqual(kept.filter(isRunning), kept);

      child.kill(signal);
      assert.deepEqual(await once(child, 'exit'), signal === 'SIGKILL' ? [null, signal] : [0, null]);
      await eventually(() => assert.deepEqual(kept.filter(isRunning), []));
    },
  );
}

test('`open` completes a sign-in and refreshes, and the page sees no token', async (t) => {
  const authorization = await serveAuthorization(t);
  const { url } = await serveRaw(t, { guard: authorization.guard });
  const { channel, messages, stderr, stop } = await openBridge(t, tempFolder(), [url]);
  const { send, framesOf } = channel();
  const call = (id) => send({ type: 'fetch', id, method: 'POST', headers: [], body: callOf('mirror') });
  const addresses = () => [...stderr().matchAll(/sign in: (\S+)\n/g)].map(([, address]) => address);

  call(1);
  assert.equal((await framesOf('stderr'))[0].waiting, true);
  await eventually(() => assert.equal(addresses().length, 1));
  await visit(addresses()[0]);
  await framesOf('end');
  authorization.expireAccessTokens();
  call(2);
  assert.deepEqual(
    (await framesOf('head', 2)).map(({ status }) => status),
    [200, 200],
  );
  assert.deepEqual(authorization.grants, ['authorization_code', 'refresh_token']);
  for (const token of authorization.issued) assert.ok(!JSON.stringify([messages, stderr()]).includes(token));

  await t.test('Ctrl+C does not wait for a sign-in', async () => {
    authorization.requiredScope = 'write';
    call(3);
    await eventually(() => assert.equal(addresses().length, 2));
    assert.equal(await stop(), 0);
  });
});
