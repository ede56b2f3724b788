// What only a browser shows: CORS, the headers that a page may send, and a strict CSP.
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { chromium } from 'playwright-core';
import { CHROME_ARGS, lightChromePath } from '../../../scripts/browser.mjs';
import { inRepo } from '../../support/cli.mjs';
import { MCP_HEADERS, serveHttp } from '../../support/servers/http.mjs';
import { serveRaw } from '../../support/servers/raw.mjs';
import { serveSdk1, serveSse } from '../../support/servers/sdk1.mjs';
import { serveSdk2 } from '../../support/servers/sdk2.mjs';

const CSP = "default-src 'none'; script-src 'self'; connect-src http://127.0.0.1:*";
const ENTRY = `
  export { Connection } from './src/transport/connection/connection.ts';
  export { judgeOutput } from './src/model/schema/output-schema.ts';
  export { parseJson, stringifyJson } from './src/util/json/json.ts';`;

const cleanups = [];
let page;

before(async () => {
  const stdin = { contents: ENTRY, resolveDir: inRepo('') };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', platform: 'browser', write: false });
  const site = await serveHttp({ after: (cleanup) => cleanups.push(cleanup) }, ({ url }, response) => {
    const [type, body] =
      url === '/transport.js' ? ['text/javascript', outputFiles[0].text] : ['text/html', '<!doctype html>'];
    response.writeHead(200, { 'content-type': type, 'content-security-policy': CSP }).end(body);
  });
  const browser = await chromium.launch({ executablePath: lightChromePath(), args: CHROME_ARGS });
  cleanups.push(() => browser.close());
  page = await browser.newPage();
  await page.goto(site.origin);
});
after(() => Promise.all(cleanups.map((cleanup) => cleanup())));

/** Connects from the page and makes one call. `tool` adds to what the server lists, and `input` is JSON text. */
const callFromPage = (target, tool = { name: 'echo' }, input = '{}') =>
  page.evaluate(
    async ([target, tool, input]) => {
      const { Connection, judgeOutput, parseJson, stringifyJson } = await import('/transport.js');
      const connection = await Connection.open(target, { judgeOutput }).catch(({ kind, message }) => ({
        kind,
        message,
      }));
      if (!(connection instanceof Connection)) return connection;
      const listed = (await connection.list('tools')).items.find(({ name }) => name === tool.name);
      const { status, failure, error, result } = await connection.callTool({ ...listed, ...tool }, parseJson(input));
      await connection.close();
      return {
        revision: connection.info.protocolVersion,
        ending: failure ?? status,
        message: error?.message,
        result: stringifyJson(result),
      };
    },
    [target, tool, input],
  );

const SERVERS = {
  '1.x': [serveSdk1, '2025-11-25'],
  '2.x': [serveSdk2, '2026-07-28'],
  'HTTP+SSE': [serveSse, '2025-11-25'],
};
for (const [name, [serve, expected]] of Object.entries(SERVERS)) {
  test(`a ${name} server that allows only MCP's headers and the user's`, async (t) => {
    const { url, requests } = await serve(t, { cors: { allow: [...MCP_HEADERS, 'X-Team'] } });
    const { revision, ending } = await callFromPage({ url, headers: { 'X-Team': 'blue' } });
    assert.deepEqual([revision, ending], [expected, 'completed']);
    assert.ok(requests.every(({ headers }) => headers['x-team'] === 'blue'));
  });
}

test('an allow-list from before 2026-07-28 still connects', async (t) => {
  const { url } = await serveSdk1(t, { cors: { allow: MCP_HEADERS.slice(0, 3) } });
  assert.equal((await callFromPage({ url })).ending, 'completed');
});

test('an HTTP+SSE server that has CORS only on its own routes', async (t) => {
  const guard = ({ method, url }, response) => {
    if (method === 'POST' && url === '/mcp') response.removeHeader('access-control-allow-origin');
  };
  assert.equal((await callFromPage({ url: (await serveSse(t, { cors: true, guard })).url })).ending, 'completed');
});

test('a session id that is not exposed names the header to add', async (t) => {
  const { kind, message } = await callFromPage({ url: (await serveSdk1(t, { cors: { expose: [] } })).url });
  assert.equal(kind, 'handshake-failed');
  assert.match(message, /Access-Control-Expose-Headers: Mcp-Session-Id/);
});

test('a server with no CORS is unreachable, and the message says what to allow', async (t) => {
  const { kind, message } = await callFromPage({ url: (await serveSdk2(t)).url, headers: { 'X-Key': 'CANARY-42' } });
  assert.equal(kind, 'unreachable');
  assert.match(message, /CORS.*content-type.*x-key/);
  assert.doesNotMatch(message, /CANARY/);
});

test('a server of only 2026-07-28 with an old allow-list is told which headers it lacks', async (t) => {
  const { url } = await serveSdk2(t, { modernOnly: true, cors: { allow: MCP_HEADERS.slice(0, 3) } });
  assert.match((await callFromPage({ url })).message, /CORS.*mcp-method/);
});

test('Mcp-Method, Mcp-Name and Mcp-Param-Zone arrive', async (t) => {
  const { url, requests } = await serveSdk2(t, { cors: { allow: [...MCP_HEADERS, 'Mcp-Param-Zone'] } });
  assert.equal((await callFromPage({ url }, { name: 'zoned' }, '{"zone":"north"}')).ending, 'completed');
  const { headers } = requests.at(-1);
  assert.deepEqual(
    [headers['mcp-method'], headers['mcp-name'], headers['mcp-param-zone']],
    ['tools/call', 'zoned', 'north'],
  );
});

test('a parameter header that CORS refuses is named', async (t) => {
  const { url } = await serveSdk2(t, { cors: { allow: MCP_HEADERS } });
  assert.match((await callFromPage({ url }, { name: 'zoned' }, '{"zone":"north"}')).message, /CORS.*mcp-param-zone/);
});

test('a redirect, which a page cannot look into, is explained', async (t) => {
  const guard = (_request, response) => response.writeHead(307, { location: '/mcp/' }).end();
  assert.match(
    (await callFromPage({ url: (await serveRaw(t, { cors: true, guard })).url })).message,
    /redirect.*final URL/,
  );
});

test('big integers keep their digits both ways', async (t) => {
  const { url } = await serveRaw(t, { cors: true });
  const json = '{"id":9007199254740993}';
  assert.match((await callFromPage({ url }, { name: 'mirror' }, json)).result, /id\\":9007199254740993/);
  const texts = [`{"jsonrpc":"2.0","id":$ID,"result":${json}}`];
  assert.equal((await callFromPage({ url }, { name: 'reply' }, JSON.stringify({ texts }))).result, json);
});
