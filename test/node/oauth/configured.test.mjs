// What a config says about signing in.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { readConfig } from '../../../src/node/configs/config-file.ts';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { signInThroughEditor } from '../../../src/node/hosts/editor.ts';
import { tempFolder } from '../../support/cli.mjs';
import { connect } from '../../support/connection.mjs';
import { serveAuthorization, visit } from '../../support/servers/oauth.mjs';
import { serveRaw } from '../../support/servers/raw.mjs';

/** A server behind `guard`, as the entry in `file` describes it. `asked` has the query of each sign-in. */
async function configured(t, guard, oauth, file = '.mcp.json') {
  const { url } = await serveRaw(t, { guard });
  const root = tempFolder({ [file]: JSON.stringify({ mcpServers: { shop: { url, oauth } } }) });
  const [config] = await readConfig(join(root, file), root, { warn: assert.fail });
  const asked = [];
  const openBrowser = (address) => (asked.push(new URL(address).searchParams), visit(address));
  return { asked, hosted: hostServer(config, { openBrowser }) };
}

describe('a configured sign-in', { concurrency: true }, () => {
  for (const scopes of ['read list', ['read', 'list']]) {
    test(`asks for the scopes ${JSON.stringify(scopes)}, and never for more`, async (t) => {
      const authorization = await serveAuthorization(t);
      const { asked, hosted } = await configured(t, authorization.guard, { scopes });
      const { call } = await connect(t, { hosted });
      authorization.requiredScope = 'write';
      assert.match(JSON.stringify(await call('mirror')), /needs ..?write.*scopes leave out/);
      assert.deepEqual(
        asked.map((query) => query.get('scope')),
        ['read list'],
      );
    });
  }

  test('goes to the server that authServerMetadataUrl describes', async (t) => {
    const [named, ours] = [await serveAuthorization(t), await serveAuthorization(t)];
    const guard = (request, response) => (request.url === '/resource' ? named : ours).guard(request, response);
    const { hosted } = await configured(t, guard, { authServerMetadataUrl: `${ours.origin}/metadata` });
    await connect(t, { hosted });
    assert.deepEqual([named.requests, ours.grants], [[], ['authorization_code']]);
  });

  for (const [file, oauth, expected] of [
    ['.mcp.json', { callbackPort: 0 }, /^http:\/\/localhost:\d+\/callback$/],
    ['.mcp.json', { callbackPort: 0, redirectUri: 'http://127.0.0.1/callback' }, /^http:\/\/127.0.0.1:\d+\/callback$/],
    ['.vscode/mcp.json', { callbackPort: 0 }, /^http:\/\/127.0.0.1:\d+\/callback$/],
    ['.vscode/mcp.json', { redirectUri: 'http://localhost' }, /^http:\/\/localhost:\d+$/],
    ['.gemini/settings.json', { callbackPort: 0 }, /^http:\/\/localhost:\d+\/oauth\/callback$/],
  ]) {
    test(`in ${file} with ${JSON.stringify(oauth)} comes back to where it was registered`, async (t) => {
      const { asked, hosted } = await configured(t, (await serveAuthorization(t)).guard, oauth, file);
      await connect(t, { hosted });
      assert.match(asked[0].get('redirect_uri'), expected);
    });
  }

  test('does not take a client secret to another issuer', async (t) => {
    const [first, second] = [await serveAuthorization(t), await serveAuthorization(t)];
    let current = first;
    const guard = (request, response) => current.guard(request, response);
    const { hosted } = await configured(t, guard, { clientId: 'ours', clientSecret: 'CANARY-SECRET' });
    await connect(t, { hosted });
    current = second;
    const cause = new RegExp(`belongs to ${first.origin}, but the server now names ${second.origin}`);
    await assert.rejects(connect(t, { hosted }), cause);
    await assert.rejects(connect(t, { hosted }), cause);
    assert.deepEqual(
      second.requests.filter(({ url }) => !url.startsWith('/.well-known/')),
      [],
    );
  });
});

test('VS Code is handed the sign-in address as text, which it opens unchanged', async () => {
  const address = 'http://localhost/authorize?resource=http%3A%2F%2Flocalhost%2Fmcp%3Fa%3D1%26b%3D2&scope=a+b';
  const opened = [];
  await signInThroughEditor({ env: { openExternal: async (target) => opened.push(target) } }).openBrowser(address);
  assert.deepEqual(opened, [address]);
});
