import { StreamableHTTPClientTransport as Http1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { parseJson } from '../../../src/util/json/json.ts';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { eventually } from '../../support/cli.mjs';
import { connect, stdioConfig, textOf } from '../../support/connection.mjs';
import { serveHttp } from '../../support/servers/http.mjs';
import { serveRaw } from '../../support/servers/raw.mjs';
import { serveSdk1, serveSse } from '../../support/servers/sdk1.mjs';
import { serveSdk2 } from '../../support/servers/sdk2.mjs';

const rawStdio = (options = {}) => ({ hosted: hostServer(stdioConfig('raw-stdio.mjs', JSON.stringify(options))) });
const script = (source, env) => ({ hosted: hostServer({ command: process.execPath, args: ['-e', source], env }) });
const answering = (t, status, body, headers) =>
  serveHttp(t, (_request, response) => response.writeHead(status, headers).end(body));
const WAYS = { 'by URL': (config) => config, hosted: (config) => ({ hosted: hostServer(config) }) };

// These mostly wait, so they all run at once.
describe('the version probe', { concurrency: true }, () => {
  for (const probe of ['exit', 'exit-later', 'ignore']) {
    test(`a stdio server whose answer is to ${probe}`, async (t) => {
      const { call, losses } = await connect(t, rawStdio({ probe }));
      assert.equal((await call('mirror')).status, 'completed');
      assert.deepEqual(losses, []);
    });
  }

  test('an HTTP server that never answers it', async (t) => {
    const { connection } = await connect(t, { url: (await serveRaw(t, { probe: 'ignore' })).url });
    assert.equal(connection.info.protocolVersion, '2025-11-25');
  });

  test('an HTTP server that fails on it', async (t) => {
    const guard = ({ headers }, response) => headers['mcp-method'] && response.writeHead(500).end();
    const { connection } = await connect(t, { url: (await serveSdk1(t, { guard })).url });
    assert.equal(connection.info.protocolVersion, '2025-11-25');
  });

  for (const [kind, revision] of [
    ['sdk1', '2025-11-25'],
    ['sdk2', '2026-07-28'],
    ['modern-only', '2026-07-28'],
  ]) {
    test(`a ${kind} server that starts after the probe was given up speaks ${revision}`, async (t) => {
      const { connection, call } = await connect(t, { hosted: hostServer(stdioConfig('stdio.mjs', kind, '5200')) });
      assert.equal(connection.info.protocolVersion, revision);
      assert.equal(textOf(await call('echo')), '{}');
    });
  }
});

describe('older revisions', () => {
  for (const revision of ['2024-11-05', '2025-03-26', '2025-06-18']) {
    test(revision, async (t) => {
      const { url } = await serveRaw(t, { revision });
      for (const target of [
        { url },
        WAYS.hosted({ url }),
        { transport: () => new Http1(new URL(url)) },
        rawStdio({ revision }),
      ]) {
        const { connection, call } = await connect(t, target);
        assert.equal(connection.info.protocolVersion, revision);
        assert.equal((await call('mirror')).status, 'completed');
        assert.ok((await connection.ping()) > 0, 'a server with no ping has answered all the same');
      }
    });
  }
});

for (const [way, target] of Object.entries(WAYS)) {
  describe(`HTTP, ${way}`, () => {
    test('a server that is down is unreachable, and its URL shows no secret', async (t) => {
      const { url, close } = await answering(t, 200);
      close();
      const secretUrl = `${url.replace('//', '//me:CANARY-41@')}?key=CANARY-42`;
      const error = await connect(t, target({ url: secretUrl })).catch((thrown) => thrown);
      assert.deepEqual([error.kind, error.transient], ['unreachable', true]);
      assert.ok(error.message.startsWith(`Cannot reach ${url}: `), error.message);
      assert.doesNotMatch(error.message, /CANARY/);
    });

    const FAILURES = [
      [503, 'Starting', 'unreachable', /HTTP 503: Starting/],
      [404, 'No route', 'handshake-failed', /HTTP 404: No route/],
      [422, 'nope', 'handshake-failed', /HTTP 422: nope/],
      [403, 'Bad key CANARY-42', 'handshake-failed', /HTTP 403: Bad key \[hidden\]/],
      [200, '<h1>Welcome</h1>', 'invalid-response', /no JSON-RPC reply.*Welcome/],
    ];
    for (const [status, body, kind, message] of FAILURES) {
      test(`HTTP ${status} is ${kind}`, async (t) => {
        const { url } = await answering(t, status, body);
        await assert.rejects(connect(t, target({ url, headers: { 'X-Key': 'CANARY-42' } })), { kind, message });
      });
    }

    test('a redirect is followed within the origin, and never out of it', async (t) => {
      const guard = ({ url }, response) => url === '/mcp' && response.writeHead(307, { location: '/mcp/' }).end();
      const inner = await serveRaw(t, { guard });
      assert.equal((await connect(t, target({ url: inner.url }))).connection.info.name, 'raw');
      const other = await serveRaw(t);
      const { url } = await answering(t, 307, '', { location: other.url });
      await assert.rejects(connect(t, target({ url })), /redirect/);
      assert.deepEqual(other.requests, []);
    });

    test("the user's headers and the protocol's arrive", async (t) => {
      const { url, requests } = await serveSdk2(t);
      const { connection } = await connect(
        t,
        target({ url: url.replace('//', '//me:p%40ss@'), headers: { 'X-Team': 'blue' } }),
      );
      const zoned = (await connection.list('tools')).items.find(({ name }) => name === 'zoned');
      assert.equal(textOf(await connection.callTool(zoned, { zone: 'Zürich' })), '{"zone":"Zürich"}');
      const { headers } = requests.at(-1);
      assert.deepEqual(
        ['x-team', 'authorization', 'mcp-method', 'mcp-name', 'mcp-param-zone'].map((name) => headers[name]),
        ['blue', `Basic ${btoa('me:p@ss')}`, 'tools/call', 'zoned', '=?base64?WsO8cmljaA==?='],
      );
    });

    test('a forgotten session ends the connection, and a new one opens', async (t) => {
      const { url, sessions } = await serveSdk1(t);
      const { call, losses } = await connect(t, target({ url }));
      sessions.clear();
      assert.equal((await call('echo')).failure, 'connection-lost');
      assert.match(losses.join('|'), /^The server no longer knows this session\.$/);
      assert.equal(textOf(await (await connect(t, target({ url }))).call('echo')), '{}');
    });

    test('so does HTTP 400 that speaks of the session, but no other 400', async (t) => {
      let refusal;
      const guard = ({ method }, response) => method === 'POST' && refusal && response.writeHead(400).end(refusal);
      const { call, losses } = await connect(t, target({ url: (await serveSdk1(t, { guard })).url }));
      refusal = 'Bad arguments';
      assert.deepEqual([(await call('echo')).failure, losses], ['protocol-error', []]);
      refusal = 'No valid session ID provided';
      assert.deepEqual([(await call('echo')).failure, losses.length], ['connection-lost', 1]);
    });

    test('closing ends the session on the server', async (t) => {
      const { url, requests } = await serveSdk1(t);
      await (await connect(t, target({ url }))).connection.close();
      await eventually(() => assert.ok(requests.some(({ method }) => method === 'DELETE')));
    });

    for (const [era, serve] of Object.entries({ '1.x': serveSdk1, '2.x': serveSdk2, 'HTTP+SSE': serveSse })) {
      test(`a ${era} server that dies during a call loses the call and the connection`, async (t) => {
        const { url, close } = await serve(t);
        const { call, losses, notifications } = await connect(t, target({ url }));
        // A list change proves that the background stream is open.
        await eventually(async () => (await call('add_tool'), assert.ok(notifications.length)));
        const outcome = call('wait');
        await eventually(async () => assert.match(textOf(await call('waits')), /"started":1/));
        close();
        assert.equal((await outcome).failure, 'connection-lost');
        await eventually(() => assert.equal(losses.length, 1));
      });
    }

    test('an HTTP+SSE endpoint on another origin is never called', async (t) => {
      const other = await serveRaw(t);
      const { url } = await serveHttp(t, ({ method }, response) => {
        if (method === 'POST') return response.writeHead(405).end();
        response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(`event: endpoint\ndata: ${other.url}\n\n`);
      });
      await assert.rejects(connect(t, target({ url })), { kind: 'handshake-failed', message: /origin/ });
      assert.deepEqual(other.requests, []);
    });
  });
}

describe('a host', () => {
  test('takes neither an address nor its own headers from a page', async (t) => {
    const [named, other] = [await serveRaw(t), await serveRaw(t)];
    const frames = [];
    const channel = hostServer({ url: named.url }).open((frame) => frames.push(frame));
    const headers = [
      ['host', new URL(other.url).host],
      ['authorization', 'Bearer page'],
      ['cookie', 'a=b'],
    ];
    channel.send({ type: 'fetch', id: 1, method: 'GET', url: other.url, headers });
    channel.send({ type: 'fetch', id: 2, method: 'PUT', headers: [] });
    await eventually(() => assert.equal(frames.filter(({ type }) => type === 'end').length, 2));
    assert.deepEqual(other.requests, []);
    assert.deepEqual(
      named.requests.map(({ method, headers: got }) => [method, got.host, got.authorization, got.cookie]),
      [['GET', new URL(named.url).host, undefined, undefined]],
    );
  });
});

describe("a host's transport", () => {
  test('reports a forgotten session', async (t) => {
    const { url, sessions } = await serveSdk1(t);
    const { call, losses } = await connect(t, { transport: () => new Http1(new URL(url)) });
    sessions.clear();
    assert.equal((await call('echo')).failure, 'connection-lost');
    assert.equal(losses.length, 1);
  });

  test('sends a big integer whole or not at all', async (t) => {
    const { url } = await serveRaw(t);
    const { call } = await connect(t, { transport: () => new Http1(new URL(url)) });
    const outcome = await call('mirror', parseJson('{"id":9007199254740993}'));
    if (JSON.rawJSON) assert.match(textOf(outcome), /"id":9007199254740993/);
    else assert.match(outcome.error.message, /^Nothing was sent/);
  });

  test('is unreachable when its server is down', async (t) => {
    const { url, close } = await serveRaw(t);
    close();
    await assert.rejects(connect(t, { transport: () => new Http1(new URL(url)) }), { kind: 'unreachable' });
  });
});

describe('failures to connect', () => {
  test('a bad URL or header is named, and not worth retrying', async (t) => {
    const { url } = await serveRaw(t);
    await assert.rejects(connect(t, { url: 'localhost:3000' }), { transient: false, message: /must start with http/ });
    const error = await connect(t, { url, headers: { 'X-Key': 'CANARY\n42' } }).catch((thrown) => thrown);
    assert.match(error.message, /header "X-Key"/);
    assert.doesNotMatch(error.message, /CANARY/);
  });

  test('a missing command', (t) =>
    assert.rejects(connect(t, { hosted: hostServer({ command: 'no-such-mcp-server', args: [] }) }), {
      kind: 'unreachable',
      transient: false,
      message: /Cannot start "no-such-mcp-server"/,
    }));

  test('a crash at start shows its last output, without secrets', (t) =>
    assert.rejects(
      connect(t, script('console.error("Bad key", process.env.KEY); process.exitCode = 2', { KEY: 'CANARY-42' })),
      {
        kind: 'handshake-failed',
        message: /exited with code 2.*\nBad key \[hidden\]/,
      },
    ));

  test(
    'a failed write is reported only of a server that lives on',
    { skip: process.platform === 'win32' },
    async (t) => {
      const deafThen = (rest) => {
        const seen = [];
        const channel = script(`require('fs').closeSync(0); console.error('deaf'); ${rest}`).hosted.open((frame) => {
          seen.push(frame.line ?? frame.type);
          if (frame.line === 'deaf') channel.send({ type: 'stdin', line: '{}' });
        });
        t.after(() => channel.close());
        return seen;
      };
      const [exiting, living] = [deafThen('setTimeout(() => {}, 50)'), deafThen('setInterval(() => {}, 50)')];
      await eventually(() => assert.deepEqual(exiting, ['started', 'deaf', 'closed']));
      await eventually(() => assert.match(living.at(-1), /^Cannot write to the server: .*EPIPE/));
    },
  );

  const envelope = (rest) => `{"jsonrpc":"2.0","id":$ID,${rest}}`;
  const HANDSHAKES = {
    'a refusal': [
      envelope('"error":{"code":-32603,"message":"No licence"}'),
      'handshake-failed',
      /refused.*No licence/,
    ],
    'a null result': [envelope('"result":null'), 'invalid-response', /not valid JSON-RPC/],
    'an empty result': [envelope('"result":{}'), 'invalid-response', /not MCP/],
    'an unknown revision': [
      envelope('"result":{"protocolVersion":"1999-01-01","capabilities":{},"serverInfo":{"name":"a","version":"1"}}'),
      'handshake-failed',
      /1999-01-01/,
    ],
  };
  for (const [name, [initialize, kind, message]] of Object.entries(HANDSHAKES)) {
    test(`${name} in the handshake is ${kind}`, async (t) => {
      for (const target of [rawStdio({ initialize }), { url: (await serveRaw(t, { initialize })).url }]) {
        await assert.rejects(connect(t, target), { kind, message });
      }
    });
  }

  test('a silent server times out', (t) =>
    assert.rejects(connect(t, script('process.stdin.resume()'), { handshakeTimeoutMs: 200 }), {
      kind: 'handshake-failed',
      message: /did not answer within 0.2 s/,
    }));

  test('cancelling stops the process', async (t) => {
    const controller = new AbortController();
    let pid;
    const onTraffic = ({ kind, text }) => kind === 'stderr' && ((pid = Number(text)), controller.abort());
    const target = script('console.error(String(process.pid)); setInterval(() => {}, 1000)');
    await assert.rejects(connect(t, target, { signal: controller.signal, onTraffic }), /cancelled/);
    assert.throws(() => process.kill(pid, 0), { code: 'ESRCH' });
  });
});

test('a stdio server that exits during a call loses it, with its last words', async (t) => {
  const { call, losses } = await connect(t, rawStdio());
  const { failure, error } = await call('exit', { lastWords: 'Out of memory' });
  assert.equal(failure, 'connection-lost');
  assert.match(error.message, /exited with code 3.*\nOut of memory/);
  assert.deepEqual(losses, [error.message]);
});
