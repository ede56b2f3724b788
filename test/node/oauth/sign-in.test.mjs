import { auth } from '@modelcontextprotocol/client';
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { HANDSHAKE_TIMEOUT_MS } from '../../../src/transport/connection/handshake.ts';
import { eventually } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';
import { serveAuthorization, visit } from '../../support/servers/oauth.mjs';
import { serveRaw } from '../../support/servers/raw.mjs';
import { serveSdk1, serveSse } from '../../support/servers/sdk1.mjs';
import { serveSdk2 } from '../../support/servers/sdk2.mjs';

async function protectedServer(t, serve = serveRaw, options) {
  const authorization = await serveAuthorization(t, options);
  const { url, requests } = await serve(t, { guard: authorization.guard });
  return { authorization, url, requests };
}

/** A sign-in host that counts the tabs it opens. */
function user(act = visit, storage) {
  const tabs = [];
  return { tabs, storage, openBrowser: (url) => (tabs.push(url), act(url)) };
}

describe('a hosted server', { concurrency: true }, () => {
  for (const [name, serve] of Object.entries({ '1.x': serveSdk1, '2.x': serveSdk2, 'HTTP+SSE': serveSse })) {
    test(`on ${name} signs in once, and refreshes once for calls that are refused together`, async (t) => {
      const { authorization, url } = await protectedServer(t, serve);
      const host = user();
      const hosted = hostServer({ url }, host);
      await (await connect(t, { hosted })).connection.close();
      const { call } = await connect(t, { hosted });
      authorization.expireAccessTokens();
      assert.deepEqual((await Promise.all([1, 2, 3].map(() => call('echo')))).map(textOf), ['{}', '{}', '{}']);
      assert.deepEqual(authorization.grants, ['authorization_code', 'refresh_token']);
      assert.equal(host.tabs.length, 1);
    });
  }

  test('shows no token to the page, and no header to the authorization server', async (t) => {
    const { authorization, url } = await protectedServer(t);
    const server = hostServer({ url, headers: { 'X-Key': 'CANARY-42' } }, user());
    const frames = [];
    const open = (onFrame) => server.open((frame) => (frames.push(frame), onFrame(frame)));
    const { call } = await connect(t, { hosted: { ...server, open } });
    const result = { content: [{ type: 'text', text: authorization.issued[0] }] };
    const texts = [`{"jsonrpc":"2.0","id":$ID,"result":${JSON.stringify(result)}}`];
    assert.equal(textOf(await call('reply', { texts })), '[hidden]');
    for (const token of authorization.issued) assert.ok(!JSON.stringify(frames).includes(token));
    assert.doesNotMatch(JSON.stringify(authorization.requests), /CANARY/);
  });

  test('signs in again for a wider scope, and after a revoked refresh token', async (t) => {
    const { authorization, url } = await protectedServer(t);
    const host = user();
    const { call } = await connect(t, { hosted: hostServer({ url }, host) });
    authorization.requiredScope = 'write';
    assert.equal((await call('mirror')).status, 'completed');
    authorization.expireAccessTokens();
    authorization.revokeRefreshTokens();
    assert.equal((await call('mirror')).status, 'completed');
    assert.deepEqual(
      host.tabs.map((tab) => new URL(tab).searchParams.get('scope')),
      ['read', 'read write', 'write'],
    );
  });

  test("keeps its tokens in the host's storage for the next launch", async (t) => {
    const { authorization, url } = await protectedServer(t);
    const secrets = new Map();
    const host = user(visit, {
      get: async (key) => secrets.get(key),
      store: async (key, value) => void secrets.set(key, value),
    });
    await (await connect(t, { hosted: hostServer({ url }, host) })).connection.close();
    authorization.expireAccessTokens();
    await connect(t, { hosted: hostServer({ url }, host) });
    assert.deepEqual(
      [host.tabs.length, authorization.registrations, authorization.grants.at(-1)],
      [1, 1, 'refresh_token'],
    );
  });

  test('uses a client that was registered beforehand', async (t) => {
    const { authorization, url } = await protectedServer(t);
    const host = user();
    await connect(t, { hosted: hostServer({ url, oauth: { clientId: 'mine' } }, host) });
    assert.deepEqual([new URL(host.tabs[0]).searchParams.get('client_id'), authorization.registrations], ['mine', 0]);
  });

  test('fails at once, and says what to do, when nobody can sign in', async (t) => {
    const { authorization, url } = await protectedServer(t);
    const failure = {
      kind: 'handshake-failed',
      transient: false,
      message: /HTTP 401.*needs a sign-in.*"Authorization" header/,
    };
    await assert.rejects(connect(t, { hosted: hostServer({ url }) }), failure);
    assert.deepEqual(authorization.requests, []);
  });

  test("leaves the user's own Authorization header alone", async (t) => {
    const { url } = await protectedServer(t);
    const host = user();
    await assert.rejects(
      connect(t, { hosted: hostServer({ url, headers: { Authorization: 'Bearer stale' } }, host) }),
      /HTTP 401/,
    );
    assert.deepEqual(host.tabs, []);
  });

  test('takes no for an answer', async (t) => {
    const { authorization, url } = await protectedServer(t);
    authorization.deny = true;
    const host = user();
    await assert.rejects(connect(t, { hosted: hostServer({ url }, host) }), {
      transient: false,
      message: /access_denied/,
    });
    assert.equal(host.tabs.length, 1);
  });

  test('ignores a callback with the wrong state, and stops listening when connecting is cancelled', async (t) => {
    const { authorization, url } = await protectedServer(t);
    const host = user(async () => {});
    const controller = new AbortController();
    const connecting = connect(t, { hosted: hostServer({ url }, host) }, { signal: controller.signal });
    const callback = await eventually(() => new URL(host.tabs[0]).searchParams.get('redirect_uri'));
    assert.equal((await fetch(`${callback}?code=1&state=guess`)).status, 400);
    controller.abort();
    await assert.rejects(connecting, /cancelled/);
    await eventually(() => assert.rejects(fetch(callback)));
    assert.deepEqual(authorization.grants, []);
  });

  for (const address of ['javascript:alert(1)', 'file:///sign-in', 'vscode://sign-in']) {
    test(`never opens ${address}`, async (t) => {
      const { url } = await protectedServer(t, serveRaw, { metadata: { authorization_endpoint: address } });
      const host = user(async () => {});
      await assert.rejects(connect(t, { hosted: hostServer({ url }, host) }), /Signing in failed/);
      assert.deepEqual(host.tabs, []);
    });
  }
});

// By itself, since it takes the clock over.
test('a hosted server says that it waits, and the handshake does not time out meanwhile', async (t) => {
  const { url } = await protectedServer(t);
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const slowUser = user((address) => {
    t.mock.timers.tick(HANDSHAKE_TIMEOUT_MS * 2);
    return visit(address);
  });
  const counts = [];
  const onSignIns = (count) => counts.push(count);
  const { traffic } = await connect(t, { hosted: hostServer({ url }, slowUser) }, { onSignIns });
  assert.deepEqual(counts, [1, 0]);
  const lines = traffic.filter(({ kind }) => kind === 'stderr').map(({ text }) => text);
  assert.match(lines.join('\n'), /^Waiting for the sign-in.*\nSigned in\.$/);
});

describe("a page's authProvider", () => {
  class Provider {
    #saved = {};
    redirects = [];
    redirectUrl = 'http://127.0.0.1/back';
    clientMetadata = { redirect_uris: [this.redirectUrl] };
    clientInformation() {
      return this.#saved.client;
    }
    saveClientInformation(client) {
      this.#saved.client = client;
    }
    tokens() {
      return this.#saved.tokens;
    }
    saveTokens(tokens) {
      this.#saved.tokens = tokens;
    }
    codeVerifier() {
      return this.#saved.verifier;
    }
    saveCodeVerifier(verifier) {
      this.#saved.verifier = verifier;
    }
    discoveryState() {
      return this.#saved.discovery;
    }
    saveDiscoveryState(discovery) {
      this.#saved.discovery = discovery;
    }
    redirectToAuthorization(url) {
      this.redirects.push(url);
    }
  }

  test('is sent to sign in once, then connects and refreshes', async (t) => {
    const { authorization, url } = await protectedServer(t, serveSdk2);
    const authProvider = new Provider();
    const target = { url, authProvider, headers: { 'X-Key': 'CANARY-42' } };
    await assert.rejects(connect(t, target), { kind: 'handshake-failed', message: /needs a sign-in/ });
    assert.equal(authProvider.redirects.length, 1);

    const back = (await fetch(authProvider.redirects[0], { redirect: 'manual' })).headers.get('location');
    await auth(authProvider, { serverUrl: url, authorizationCode: new URL(back).searchParams.get('code') });
    const { connection, call } = await connect(t, target);
    authorization.expireAccessTokens();
    assert.equal(textOf(await call('echo')), '{}');
    assert.deepEqual(authorization.grants, ['authorization_code', 'refresh_token']);
    assert.equal(connection.redact(authProvider.tokens().access_token), '[hidden]');
    assert.doesNotMatch(JSON.stringify(authorization.requests), /CANARY/);
  });

  test('may be just a token and a way to renew it', async (t) => {
    const guard = ({ headers }, response) => headers.authorization !== 'Bearer fresh' && response.writeHead(401).end();
    let token = 'stale';
    const authProvider = { token: async () => token, onUnauthorized: async () => void (token = 'fresh') };
    const { call } = await connect(t, { url: (await serveRaw(t, { guard })).url, authProvider });
    assert.equal((await call('mirror')).status, 'completed');
  });

  test('is never sent to an address that is not http(s)', async (t) => {
    const { url } = await protectedServer(t, serveRaw, { metadata: { authorization_endpoint: 'vscode://sign-in' } });
    const authProvider = new Provider();
    await assert.rejects(connect(t, { url, authProvider }), /Only http\(s\)/);
    assert.deepEqual(authProvider.redirects, []);
  });
});
