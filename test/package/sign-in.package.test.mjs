// The bundle loads the client's OAuth flow on first use, which the sources do not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { newProfile, visit } from '../support/page.mjs';
import { serveAuthorization } from '../support/servers/oauth.mjs';
import { serveSdk2 } from '../support/servers/sdk2.mjs';
import { inspectorOf, pageWith, serveSite } from '../support/site.mjs';

test("a page's OAuth provider is sent to sign in, and its token is refreshed", async (t) => {
  const authorization = await serveAuthorization(t, { cors: true });
  const cors = { expose: ['Mcp-Session-Id', 'WWW-Authenticate'] };
  const { url } = await serveSdk2(t, { cors, guard: authorization.guard });
  const site = await serveSite(t, { '/index.html': pageWith('') });
  const page = await visit(await newProfile(t), site.origin);
  const inspector = await inspectorOf(page);
  const saved = await page.evaluateHandle(() => ({}));
  const connect = () =>
    inspector.evaluate(
      async (api, [address, kept]) => {
        const authProvider = {
          redirectUrl: location.href,
          clientMetadata: { redirect_uris: [location.href] },
          clientInformation: () => kept.client,
          saveClientInformation: (client) => void (kept.client = client),
          tokens: () => kept.tokens,
          saveTokens: (tokens) => void (kept.tokens = tokens),
          codeVerifier: () => kept.verifier,
          saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
          redirectToAuthorization: ({ href }) => void (kept.signInAt = href),
        };
        await api.connect({ name: 'guarded', url: address, authProvider });
      },
      [url, saved],
    );
  await assert.rejects(connect(), /needs a sign-in/);

  const { signInAt, verifier } = await saved.jsonValue();
  const back = new URL((await fetch(signInAt, { redirect: 'manual' })).headers.get('location'));
  const form = { grant_type: 'authorization_code', code: back.searchParams.get('code'), code_verifier: verifier };
  const answer = await fetch(`${authorization.origin}/token`, { method: 'POST', body: new URLSearchParams(form) });
  await saved.evaluate((kept, tokens) => void (kept.tokens = tokens), await answer.json());
  await connect();
  authorization.expireAccessTokens();
  const { status } = await inspector.evaluate((api) => api.callTool({ tool: 'echo' }));
  assert.equal(status, 'completed');
  assert.deepEqual(authorization.grants, ['authorization_code', 'refresh_token']);
});
