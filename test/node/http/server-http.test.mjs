import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import assert from 'node:assert/strict';
import dns from 'node:dns';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { describe, test } from 'node:test';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { connect, textOf } from '../../support/connection.mjs';
import { serveAuthorization, visit } from '../../support/servers/oauth.mjs';
import { serveQuirk } from '../../support/servers/quirky.mjs';
import { tapTransport } from '../../support/tap.mjs';

/** Each connects, and gives a function that calls `echo`. */
const CLIENTS = {
  async connection(t, config, host) {
    const { call } = await connect(t, { hosted: hostServer(config, host) });
    return async () => textOf(await call('echo', { text: 'hi' }));
  },
  async tap(t, config, host) {
    const client = new Client({ name: 'agent', version: '1' });
    await client.connect(tapTransport(t, config, host));
    return async () => (await client.callTool({ name: 'echo', arguments: { text: 'hi' } })).content[0].text;
  },
};

/** Sets the proxy variables for a test. Every name then leads to loopback, so nothing leaves the machine. */
function withProxies(t, variables) {
  const saved = process.env;
  process.env = {
    ...Object.fromEntries(Object.entries(saved).filter(([name]) => !/_proxy$/i.test(name))),
    ...variables,
  };
  t.after(() => (process.env = saved));
  t.mock.method(dns, 'lookup', (_name, options, done) =>
    process.nextTick(done, null, options.all ? [{ address: '127.0.0.1', family: 4 }] : '127.0.0.1', 4),
  );
}

/** A proxy that forwards to loopback only, and refuses tunnels. */
async function serveProxy(t, status) {
  const seen = [];
  const proxy = createServer((request, response) => {
    const { method, headers, url } = request;
    seen.push([new URL(url).hostname, headers['proxy-authorization']]);
    if (status) return response.writeHead(status).end();
    const { port, pathname: path } = new URL(url);
    const onward = forward({ host: '127.0.0.1', port, path, method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward.on('error', () => response.destroy()));
  });
  proxy.on('connect', ({ url }, socket) => (seen.push([url]), socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  t.after(() => proxy.close().closeAllConnections());
  return { seen, address: `127.0.0.1:${proxy.address().port}` };
}

const named = (url, host = 'mcp.shop.test') => url.replace('127.0.0.1', host);

for (const [name, open] of Object.entries(CLIENTS)) {
  describe(`the ${name}`, () => {
    test('goes through HTTP_PROXY, with its password, even when that has no scheme', async (t) => {
      const [{ url }, { seen, address }] = [await serveQuirk(t), await serveProxy(t)];
      withProxies(t, { http_proxy: `me:CANARY-42@${address}` });
      assert.equal(await (await open(t, { url: named(url) }))(), 'hi');
      assert.deepEqual(seen[0], ['mcp.shop.test', `Basic ${btoa('me:CANARY-42')}`]);
    });

    test('asks HTTPS_PROXY for a tunnel, and names the proxy when that is refused', async (t) => {
      const [{ url }, { seen, address }] = [await serveQuirk(t), await serveProxy(t)];
      withProxies(t, { HTTPS_PROXY: `http://${address}` });
      await assert.rejects(open(t, { url: named(url).replace('http:', 'https:') }), /403.*HTTPS_PROXY.*NO_PROXY/);
      assert.deepEqual(seen[0], [new URL(named(url)).host]);
    });

    test('uses no proxy for loopback, or for a host in NO_PROXY', async (t) => {
      const [{ url }, { seen, address }] = [await serveQuirk(t), await serveProxy(t)];
      withProxies(t, { HTTP_PROXY: `http://${address}`, NO_PROXY: 'other.test, .shop.test' });
      for (const host of ['127.0.0.1', 'localhost', 'app.localhost', 'mcp.shop.test']) {
        assert.equal(await (await open(t, { url: named(url, host) }))(), 'hi');
      }
      assert.deepEqual(seen, []);
    });

    test('names a proxy that wants a password, and one that is no URL, without quoting it', async (t) => {
      const url = named((await serveQuirk(t)).url);
      withProxies(t, { HTTP_PROXY: (await serveProxy(t, 407)).address });
      await assert.rejects(open(t, { url }), /407|wants a user name/i);
      process.env.HTTP_PROXY = 'http://me:CANARY-42@[bad';
      await assert.rejects(
        open(t, { url }),
        ({ message }) => /HTTP_PROXY is not a valid URL/.test(message) && !/CANARY/.test(message),
      );
    });

    test("returns a load balancer's cookies beside the user's own, from a redirect too", async (t) => {
      const first = ({ request, response, message }) => {
        if (request.url === '/mcp') return response.writeHead(307, { location: '/mcp/', 'set-cookie': 'hop=1' }).end();
        const cookies = [
          'node=a; Path=/',
          'team=theirs',
          'gone=1; Max-Age=0',
          'far=1; Domain=other.test',
          'deep=1; Path=/else',
        ];
        if (message.method === 'initialize') response.setHeader('set-cookie', cookies);
        return false;
      };
      const { url, requests } = await serveQuirk(t, { first });
      await (
        await open(t, { url, headers: { Cookie: 'team=blue' } })
      )();
      assert.equal(requests.findLast(({ method }) => method === 'POST').headers.cookie, 'team=blue; hop=1; node=a');
      requests.length = 0;
      await open(t, { url });
      assert.equal(requests.find(({ method }) => method === 'POST').headers.cookie, undefined);
    });

    test('sends a User-Agent, or the one that is configured', async (t) => {
      const { url, requests } = await serveQuirk(t);
      await open(t, { url });
      assert.match(requests[0].headers['user-agent'], /^mcp-inspector-elements\/\d/);
      await (
        await open(t, { url, headers: { 'User-Agent': 'mine' } })
      )();
      assert.equal(requests.findLast(({ method }) => method === 'POST').headers['user-agent'], 'mine');
    });

    test('reaches a port that browsers block', async (t) => {
      const server = await serveQuirk(t, {}, { port: 10_080 }).catch(() => t.skip('The port is taken.'));
      if (!server) return;
      assert.equal(await (await open(t, { url: server.url }))(), 'hi');
      assert.equal(server.requests[0].headers.host, '127.0.0.1:10080');
    });

    test('says what to try when connecting fails', async (t) => {
      const { url, close } = await serveQuirk(t, { first: ({ response }) => response.writeHead(404).end() });
      await assert.rejects(open(t, { url }), /HTTP 404.*\nCheck the URL's path/);
      await assert.rejects(open(t, { url: url.replace('http:', 'https:') }), /try http:\/\//);
      close();
      await assert.rejects(open(t, { url }), /ECONNREFUSED.*Check that it is running/);
    });

    test('signs in through the browser, and refreshes', async (t) => {
      const authorization = await serveAuthorization(t);
      const { url } = await serveQuirk(t, { sessions: true }, { guard: authorization.guard });
      const echo = await open(t, { url }, { openBrowser: visit });
      authorization.expireAccessTokens();
      assert.equal(await echo(), 'hi');
      assert.deepEqual(authorization.grants, ['authorization_code', 'refresh_token']);
    });
  });
}
