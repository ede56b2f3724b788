// A second visit: the tools of the first show before the server answers.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../../support/cli.mjs';
import { button, newProfile, typeArguments, violations, visit } from '../../support/page.mjs';
import { serveHttp } from '../../support/servers/http.mjs';
import { inspectorOf, pageWith, serveSite } from '../../support/site.mjs';

const tool = (name, description = 'As it was.') => ({ name, description, inputSchema: { type: 'object' } });

/** A server whose name and tools a test changes. `hold()` delays its answers, and returns what lets them go. */
async function serveShop(t) {
  const shop = { name: 'shop', tools: [tool('buy'), tool('sell')], calls: [], isDown: false };
  let held;
  async function handle(request, response) {
    await held;
    if (shop.isDown) return response.writeHead(503).end();
    if (request.method !== 'POST') return response.writeHead(405).end();
    const server = new Server({ name: shop.name, version: '1' }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => {
      if (!shop.tools) throw new Error('The shelves are locked.');
      return { tools: shop.tools };
    });
    server.setRequestHandler(CallToolRequestSchema, ({ params }) => {
      shop.calls.push([params.name, params.arguments]);
      return { content: [{ type: 'text', text: 'Done' }] };
    });
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }
  const { url } = await serveHttp(t, handle, { cors: true });
  function hold() {
    let release;
    held = new Promise((resolve) => (release = resolve));
    return release;
  }
  return Object.assign(shop, { url, hold });
}

/** The rows of the default store's `meta` and `definitions`, as text. */
const storedText = (page) =>
  page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const db = await done(indexedDB.open('mcp-inspector:default'));
    const rowsOf = (name) => done(db.transaction(name).objectStore(name).getAll());
    const rows = await Promise.all(['meta', 'definitions'].map(rowsOf));
    db.close();
    return JSON.stringify(rows);
  });
const knownRow = async (page) => JSON.parse(await storedText(page))[0].find(Array.isArray)?.[0];
const listed = (page) => page.getByRole('option').evaluateAll((rows) => rows.map((row) => row.innerText));
const footer = (page, text) => page.locator('footer p').filter({ hasText: text }).waitFor();

/** A page that has listed the shop's tools, and stored them. */
async function firstVisit(t) {
  const shop = await serveShop(t);
  const site = await serveSite(t, {
    '/index.html': pageWith(`<main><mcp-inspector server="${shop.url}"></mcp-inspector></main>`),
    '/blank.html': '<!doctype html>',
  });
  const page = await visit(await newProfile(t), site.origin);
  await footer(page, '2 tools, updated');
  await eventually(async () => assert.ok(await knownRow(page)));
  return { shop, page, origin: site.origin };
}

async function executeStored(page, name) {
  await page.getByRole('option', { name: `${name} stored` }).click();
  await typeArguments(page, '{"count":2}');
  await button(page, 'Execute').click();
  await page.getByText(`Queued ${name}`).waitFor();
}

test('stored tools can be used while the server connects, and give way to its own', async (t) => {
  const { shop, page } = await firstVisit(t);
  const release = shop.hold();
  await page.reload();
  await footer(page, '2 tools, stored');
  assert.deepEqual(await listed(page), ['buy\nstored · As it was.', 'sell\nstored · As it was.']);
  await page.getByRole('img', { name: 'connecting' }).waitFor();
  await executeStored(page, 'buy');
  assert.deepEqual(await violations(page), []);

  release();
  await page.getByRole('group', { name: 'Result' }).getByText('Done').waitFor();
  assert.deepEqual(shop.calls, [['buy', { count: 2 }]]);
  assert.deepEqual(await listed(page), ['buy\nAs it was.', 'sell\nAs it was.']);
  assert.equal(await page.locator('mcpi-tool-changes').count(), 0);

  shop.isDown = true;
  await page.reload();
  await page.getByRole('alert').getByText('HTTP 503').waitFor();
  await footer(page, '2 tools, stored');
  await button(page, 'Execute').click();
  await page.locator('mcpi-tool-runner').getByRole('alert').getByText('HTTP 503').waitFor();
});

test('a call that waited is not sent to a tool or a server that has turned out to be another', async (t) => {
  const { shop, page } = await firstVisit(t);
  for (const [name, change, refusal] of [
    ['sell', { tools: [tool('buy')] }, '"shop" no longer offers sell'],
    ['buy', { tools: [tool('buy', 'As it is now.')] }, 'buy has changed since it was stored'],
    ['buy', { name: 'bank' }, 'The server is now "bank", not "shop"'],
  ]) {
    const before = await knownRow(page);
    const release = Object.assign(shop, change).hold();
    await page.reload();
    await executeStored(page, name);
    release();
    await page.getByRole('alert').getByText(`Not sent. ${refusal}`).waitFor();
    await eventually(async () => assert.notEqual((await knownRow(page)).listedAt, before.listedAt));
  }
  assert.deepEqual(shop.calls, []);
  // Another server's tools are no change to this one's.
  assert.equal(await page.locator('mcpi-tool-changes').count(), 0);
  assert.equal(await page.getByRole('textbox', { name: 'Arguments' }).innerText(), '{"count":2}');
});

test('a call that waited is not sent if the server fails to list its tools', async (t) => {
  const { shop, page } = await firstVisit(t);
  const release = Object.assign(shop, { tools: undefined }).hold();
  await page.reload();
  await executeStored(page, 'buy');
  release();
  await page.getByRole('alert').getByText('Not sent. The server did not list its tools').waitFor();
  await page.getByRole('alert').getByText('The shelves are locked.').first().waitFor();
  await footer(page, '2 tools, stored');
  assert.deepEqual(shop.calls, []);
});

test('a change is announced after a reload, and after every later one until it is dismissed', async (t) => {
  const { shop, page } = await firstVisit(t);
  const isSeen = (expected) =>
    eventually(async () => {
      const { seen, list } = await knownRow(page);
      assert.equal(seen === list, expected);
    });
  shop.tools = [tool('buy', 'As it is now.'), tool('lend')];
  for (let visits = 0; visits < 2; visits++) {
    await page.reload();
    await button(page, '3 tools changed').waitFor();
    await isSeen(false);
  }
  await page.locator('mcpi-tool-changes').getByRole('button', { name: 'Dismiss' }).click();
  await isSeen(true);
  await page.reload();
  await footer(page, '2 tools, updated');
  assert.equal(await page.locator('mcpi-tool-changes').count(), 0);
});

test('stored tools are not shown for other secrets or from memory, and go with an erasure', async (t) => {
  const { shop, page, origin } = await firstVisit(t);
  const row = await knownRow(page);
  for (const [target, options] of [
    [{ url: shop.url, headers: { 'X-User': 'ana' } }],
    [{ url: `${shop.url}?team=b` }],
    [{ url: `${shop.url}/other` }],
    [{ url: shop.url }, { storage: 'memory' }],
  ]) {
    const release = shop.hold();
    await page.goto(`${origin}/blank.html`);
    await page.evaluate(
      async ([one, settings]) => {
        void (await import('/mcp-inspector-elements.js')).getInspector('default', settings).connect(one);
        document.body.innerHTML = '<mcp-tools></mcp-tools>';
      },
      [target, options],
    );
    await page.getByText('Loading tools…').waitFor();
    // This read waits in line behind any of the page's own.
    const stored = await storedText(page);
    assert.deepEqual(await listed(page), []);
    assert.doesNotMatch(stored, /ana|team/);
    release();
    await footer(page, '2 tools, updated');
  }
  assert.deepEqual(
    JSON.parse(await storedText(page))[0]
      .find(Array.isArray)
      .at(-1),
    row,
  );

  const release = shop.hold();
  await page.goto(origin);
  await footer(page, '2 tools, stored');
  await (await inspectorOf(page)).evaluate((inspector) => inspector.erase());
  await page.getByText('Loading tools…').waitFor();
  assert.equal(await storedText(page), '[[],[]]');
  release();
  await footer(page, '2 tools, updated');
});
