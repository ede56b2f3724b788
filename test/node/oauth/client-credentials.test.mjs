import assert from 'node:assert/strict';
import { generateKeyPairSync, verify } from 'node:crypto';
import { join } from 'node:path';
import { test } from 'node:test';
import { readConfig } from '../../../src/node/configs/config-file.ts';
import { FreshServers } from '../../../src/node/servers/fresh-servers.ts';
import { hostServer } from '../../../src/node/servers/host-server.ts';
import { redactorFor } from '../../../src/node/secrets/server-redactor.ts';
import { tempFolder } from '../../support/cli.mjs';
import { connect, textOf } from '../../support/connection.mjs';
import { serveAuthorization } from '../../support/servers/oauth.mjs';
import { serveQuirk } from '../../support/servers/quirky.mjs';

const SECRET = 'CANARY-42';
const ec = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const rsa = generateKeyPairSync('rsa', { modulusLength: 2048 });
const pem = ({ privateKey }, type = 'pkcs8') => privateKey.export({ format: 'pem', type });

async function configOf(url, oauth, files) {
  const root = tempFolder({ 'mcp.json': JSON.stringify({ servers: { shop: { url, oauth } } }), ...files });
  const [config] = await readConfig(join(root, 'mcp.json'), root, { env: { SECRET }, warn: assert.fail });
  return config;
}

async function protectedBy(t, knowsClient) {
  const authorization = await serveAuthorization(t, { knowsClient });
  return { authorization, url: (await serveQuirk(t, {}, { guard: authorization.guard })).url };
}

const bySecret = (_form, { authorization }) => authorization === `Basic ${btoa(`ci:${SECRET}`)}`;
const byKey =
  ({ publicKey: key }, keyId) =>
  (form, { host }) => {
    const [head, claims, signature] = form.get('client_assertion').split('.');
    const { iss, sub, aud, exp, jti } = JSON.parse(Buffer.from(claims, 'base64url'));
    const { kid } = JSON.parse(Buffer.from(head, 'base64url'));
    if (kid !== keyId || !jti || !(exp > Date.now() / 1000)) return false;
    const isSigned = verify(
      'sha256',
      Buffer.from(`${head}.${claims}`),
      { key, dsaEncoding: 'ieee-p1363' },
      Buffer.from(signature, 'base64url'),
    );
    return isSigned && iss === 'ci' && sub === 'ci' && aud === `http://${host}`;
  };

/** As `test`, `call`, `check` and `agent` reach a server. */
const echoThrough = (config) =>
  FreshServers.use([config], { signal: new AbortController().signal }, async (servers) => {
    const { server, tool } = await servers.withTool('echo');
    return textOf(await server.callTool(tool, { text: 'hi' }, {}));
  });

for (const [name, knowsClient, oauth, files] of [
  ['a secret from the environment', bySecret, { clientSecret: '${env:SECRET}' }],
  ['an EC key', byKey(ec), { privateKey: pem(ec) }],
  ['a key whose line breaks are escaped', byKey(ec), { privateKey: pem(ec, 'sec1').replaceAll('\n', '\\n') }],
  ['a key on one line', byKey(ec), { privateKey: pem(ec).replaceAll('\n', ' ') }],
  ['a JWK', byKey(ec), { privateKey: JSON.stringify(ec.privateKey.export({ format: 'jwk' })) }],
  [
    'a JWK whose kid the server asks for',
    byKey(rsa, 'ci-2'),
    { privateKey: JSON.stringify({ ...rsa.privateKey.export({ format: 'jwk' }), kid: 'ci-2' }) },
  ],
  [
    'an RSA key in a Windows file',
    byKey(rsa),
    { privateKeyFile: 'ci.pem' },
    { 'ci.pem': `\ufeff${pem(rsa, 'pkcs1').replaceAll('\n', '\r\n')}` },
  ],
  [
    'a key as openssl pkcs12 writes it',
    byKey(ec),
    { privateKeyFile: 'ci.pem' },
    { 'ci.pem': `Bag Attributes\n    localKeyID: 01\nKey Attributes: <No Attributes>\n${pem(ec)}` },
  ],
]) {
  test(`a command signs in with ${name}`, async (t) => {
    const { url, authorization } = await protectedBy(t, knowsClient);
    assert.equal(await echoThrough(await configOf(url, { clientId: 'ci', ...oauth }, files)), 'hi');
    assert.deepEqual(authorization.grants, ['client_credentials']);
  });
}

test('with grantType no browser opens, and an expired or narrow token is replaced', async (t) => {
  const { url, authorization } = await protectedBy(t, bySecret);
  const config = await configOf(url, { clientId: 'ci', clientSecret: SECRET, grantType: 'client_credentials' });
  const { call } = await connect(t, { hosted: hostServer(config, { openBrowser: assert.fail }) });
  authorization.expireAccessTokens();
  assert.equal((await call('echo')).status, 'completed');
  authorization.requiredScope = 'write';
  assert.equal((await call('echo')).status, 'completed');
  assert.equal(authorization.grants.length, 3);
});

test('a wrong secret is named as the cause, and not shown though the refusal quotes it', async (t) => {
  const { url } = await protectedBy(t, () => false);
  const { message } = await echoThrough(await configOf(url, { clientId: 'ci', clientSecret: SECRET })).catch(
    (error) => error,
  );
  assert.match(message, /invalid_client, Unknown: Basic \[hidden\]\. Check the config's oauth/);
});

test('the key is a secret, whole or by the line', async () => {
  const redact = redactorFor(await configOf('http://127.0.0.1/mcp', { clientId: 'ci', privateKey: pem(ec) }));
  const [, line] = pem(ec).split('\n');
  for (const text of [pem(ec), JSON.stringify({ key: pem(ec) }), `Bad: ${line}`])
    assert.ok(!redact(text, 'result').includes(line));
});

for (const [oauth, message] of [
  [{ privateKey: SECRET }, /oauth.privateKey is not a private key/],
  [{ privateKey: ec.publicKey.export({ format: 'pem', type: 'spki' }) }, /is a public key/],
  [
    { privateKey: ec.privateKey.export({ format: 'pem', type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'word' }) },
    /has a passphrase/,
  ],
  [{ privateKeyFile: 'none.pem' }, /none.pem, which does not exist/],
  [{ privateKeyFile: pem(ec) }, /holds a key, not a path/],
  [{ grantType: 'password' }, /grantType must be/],
  [{ grantType: 'client_credentials' }, /needs a clientId, and a clientSecret or a private key/],
]) {
  test(`a config is refused with ${message}`, () =>
    assert.rejects(
      configOf('http://127.0.0.1/mcp', { clientId: 'ci', ...oauth }),
      (error) => message.test(error.message) && !/CANARY|BEGIN/.test(error.message),
    ));
}

test('a secret with + and % signs in, whether the server decodes it or not, with no endpoint for users', async (t) => {
  const secret = 'a+b%2F c';
  const pairOf = ({ authorization }) => atob(authorization.slice('Basic '.length));
  const decoding = (_form, headers) => new URLSearchParams(`s=${pairOf(headers)}`).get('s') === `ci:${secret}`;
  for (const knowsClient of [decoding, (_form, headers) => pairOf(headers) === `ci:${secret}`]) {
    const metadata = { authorization_endpoint: undefined, response_types_supported: undefined };
    const { guard } = await serveAuthorization(t, { knowsClient, metadata });
    const { url } = await serveQuirk(t, {}, { guard });
    assert.equal(await echoThrough(await configOf(url, { clientId: 'ci', clientSecret: secret })), 'hi');
  }
});

test("with authServerMetadataUrl, it asks for the resource's scopes and not for every one", async (t) => {
  const asked = [];
  const knowsClient = (form) => asked.push(form.get('scope'));
  const { origin, guard } = await serveAuthorization(t, {
    knowsClient,
    metadata: { scopes_supported: ['read', 'admin'] },
  });
  function withoutScope(request, response) {
    const resource = { resource: `http://${request.headers.host}`, scopes_supported: ['read'] };
    if (request.url.includes('oauth-protected-resource')) return response.end(JSON.stringify(resource));
    return request.headers.authorization ? guard(request, response) : response.writeHead(401).end();
  }
  const { url } = await serveQuirk(t, {}, { guard: withoutScope });
  await echoThrough(
    await configOf(url, { clientId: 'ci', clientSecret: SECRET, authServerMetadataUrl: `${origin}/metadata` }),
  );
  assert.deepEqual(asked, ['read']);
});
