import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { tsImport } from 'tsx/esm/api';
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { eventually, inRepo, runCli, startServing, tempFolder } from '../support/cli.mjs';
import { manualProject } from '../support/manual.mjs';
import { serveHttp } from '../support/servers/http.mjs';
import { run } from '../support/package.mjs';
import {
  button,
  flag,
  newProfile,
  pickTool,
  recordsIn,
  rows,
  section,
  violations,
  visit,
  notice,
} from '../support/page.mjs';
import { serveSite } from '../support/site.mjs';

before(() => run(inRepo(''), 'npm', 'run', 'build:demo'));

async function serveSample(t) {
  const { createSampleServer } = await tsImport('../../demo/sample-server/server.ts', import.meta.url);
  const handle = async (request, response, body) => {
    const transport = new StreamableHTTPServerTransport({});
    await createSampleServer().connect(transport);
    await transport.handleRequest(request, response, body);
  };
  return serveHttp(t, handle, { cors: true });
}

async function flagTheBug(page) {
  await button(page, 'Execute').click();
  await page.getByRole('group', { name: 'Result' }).getByText('"subtotal": 9').waitFor();
  await flag(page, rows(section(page, 'Unrated')), 'Should be 27');
  await section(page, 'Flagged').getByText('Should be 27').first().waitFor();
}

test("npm start's demo syncs at once, and shows its own SDK client's calls", async (t) => {
  const root = tempFolder();
  const args = ['--import', 'tsx', inRepo('demo/serve.ts'), '--no-open', '--root', root];
  const page = await visit(
    await newProfile(t),
    (await startServing(t, process.execPath, args, { cwd: inRepo('') })).url,
  );
  await flagTheBug(page);
  await eventually(() => assert.equal(recordsIn(root).filter(({ comment }) => comment === 'Should be 27').length, 1));

  await button(page, 'Restock the shelves').click();
  await page.getByRole('row', { name: /restocking-assistant.* 7 / }).click();
  await eventually(async () => assert.equal(await rows(page.locator('mcp-history.all')).count(), 7));
  assert.deepEqual(await violations(page), []);

  await page.getByRole('link', { name: 'Full panel' }).click();
  await section(page, 'Flagged').getByText('Should be 27').waitFor();
  await page.getByRole('tab', { name: 'History' }).click();
  await page.getByText(/^7 calls$/).waitFor();
});

test("the README's try-out: flag, edit, see", async (t) => {
  // A copy, since the sample gets edited.
  const root = tempFolder({ 'package.json': '{ "type": "module" }' });
  cpSync(inRepo('demo'), join(root, 'demo'), { recursive: true });
  cpSync(inRepo('tsconfig.json'), join(root, 'tsconfig.json'));
  for (const name of ['src', 'node_modules']) symlinkSync(inRepo(name), join(root, name), 'junction');
  const args = ['--import', 'tsx', 'demo/serve.ts', '--no-open'];
  const page = await visit(await newProfile(t), (await startServing(t, process.execPath, args, { cwd: root })).url);
  await page.getByRole('link', { name: 'Full panel' }).click();
  await pickTool(page, 'quote_order');
  await flagTheBug(page);
  await page.getByRole('tab', { name: 'Flagged' }).click();

  const shop = join(root, 'demo/sample-server/shop.ts');
  writeFileSync(shop, readFileSync(shop, 'utf8').replace('(line.sku).price;', '(line.sku).price * line.quantity;'));
  const list = page.locator('mcp-flagged');
  await notice(page, 'shop.ts was saved. 3 changed').waitFor();
  await rows(list).last().getByText('changed', { exact: true }).first().waitFor();
  // A rerun by watching stays out of the records file, and an agent still gets it.
  await eventually(async () => {
    const { records } = JSON.parse((await runCli(['records', '--root', root])).stdout);
    assert.match(records.find(({ comment }) => comment === 'Should be 27').output, /"subtotal": ?27/);
  });
});

test('a second tab reaches the same server, and one without the token reaches none', async (t) => {
  const args = ['--import', 'tsx', inRepo('demo/serve.ts'), '--no-open', '--root', tempFolder()];
  const { url } = await startServing(t, process.execPath, args, { cwd: inRepo('') });
  const profile = await newProfile(t);
  const page = await visit(profile, url);
  await flagTheBug(page);
  const [second] = await Promise.all([
    profile.waitForEvent('page'),
    page.getByRole('link', { name: 'Full panel' }).click({ modifiers: ['ControlOrMeta'] }),
  ]);
  // The server in the page could only be reconnected.
  await button(second, 'Restart sample-shop').waitFor();
  await second.getByRole('tab', { name: 'Flagged' }).click();
  await second.getByText('Watching for saves').waitFor();
  await button(second, 'Rerun flagged').click();
  await second.locator('mcp-flagged').getByText('1 output changed, 2 did not').waitFor();

  const typed = await visit(profile, new URL('/panel.html', url).href);
  await typed.getByText('This tab lacks the token').waitFor();
  assert.equal(await typed.getByRole('option').count(), 0);
});

test('the demo works as static files, with a server in the page', async (t) => {
  const site = await serveSite(t, {}, { folder: inRepo('demo/dist') });
  const page = await visit(await newProfile(t), site.origin);
  await flagTheBug(page);
  await button(page, 'Link folder').waitFor();
});

test('the demo opens on a story, which it tells only once', async (t) => {
  const site = await serveSite(t, {}, { folder: inRepo('demo/dist') });
  const page = await visit(await newProfile(t), site.origin);
  const flags = rows(page.locator('mcp-flagged'));
  await page.getByRole('row', { name: /support-agent.* 48 / }).waitFor();
  await flags.filter({ hasText: 'quote_order' }).waitFor();
  const fixed = flags.filter({ hasText: 'search_products' });
  await fixed.getByText('changed', { exact: true }).waitFor();
  await button(fixed, 'Good').click();
  await fixed.waitFor({ state: 'detached' });
  await page.reload();
  await page.getByRole('row', { name: /support-agent.* 48 / }).waitFor();
  await eventually(async () => assert.equal(await flags.count(), 1));
});

test('the gallery shows every tag beside its code and its events, in any theme', async (t) => {
  const site = await serveSite(t, {}, { folder: inRepo('demo/dist') });
  const profile = await newProfile(t, { colorScheme: 'dark', permissions: ['clipboard-read', 'clipboard-write'] });
  const page = await visit(profile, `${site.origin}/gallery.html`);
  const sources = readdirSync(inRepo('src/components'), { recursive: true }).filter((name) => name.endsWith('.ts'));
  const tags = sources.flatMap((name) => /@tag (\S+)/.exec(readFileSync(inRepo(`src/components/${name}`)))?.[1] ?? []);
  for (const tag of tags) await page.locator(`#${tag} .live > ${tag}:defined`).waitFor({ state: 'attached' });

  const example = page.locator('#mcp-call');
  await button(example, 'Bad').click();
  await example.getByText('mcp-review {"id":"call-1","rating":"bad","comment":""}').waitFor();
  await button(example, 'Copy code').click();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^<mcp-call open>[^]*\.call = \{/);

  const background = () => example.locator('mcp-call').evaluate((tag) => getComputedStyle(tag).backgroundColor);
  assert.equal(await background(), 'rgb(28, 30, 34)');
  await page.getByLabel('Colours').selectOption('Light');
  await page.getByLabel('Theme').selectOption('Coffee');
  assert.equal(await background(), 'rgb(255, 253, 250)');
});

test("each of the gallery's snippets works in a blank page", async (t) => {
  const demo = await serveSite(t, {}, { folder: inRepo('demo/dist') });
  const gallery = await visit(await newProfile(t), `${demo.origin}/gallery.html`);
  await gallery.locator('#mcp-inspector pre').first().waitFor();
  const snippets = await gallery.locator('section[id] > .pair > .code > pre').allTextContents();
  assert.equal(snippets.length, 17);
  const { url } = await serveSample(t);
  const pages = snippets.map((code, n) => [
    `/${n}.html`,
    `<!doctype html>${code.replace('http://localhost:3000/mcp', url)}`,
  ]);
  const site = await serveSite(t, Object.fromEntries(pages), { folder: manualProject() });
  const shown = {
    'mcp-call': 'out for delivery',
    'mcp-tool-runner': 'Execute',
    'mcp-tool-card': 'set_stock',
    'mcp-annotation-badges': /destructive/i,
    'mcp-sessions-table': 'support-agent',
    'mcp-prompts': /prompt/i,
    'mcp-resources': /resource/i,
    'mcp-servers': 'sample-shop',
    'mcp-log': 'tools/list',
    'mcp-tests': /folder/,
    'mcp-sync': 'Download',
  };
  for (const [n, code] of snippets.entries()) {
    const page = await visit(await newProfile(t), `${site.origin}/${n}.html`);
    const [, tag] = /^<([\w-]+)/.exec(code);
    await page
      .getByText(shown[tag] ?? 'quote_order')
      .filter({ visible: true })
      .first()
      .waitFor();
    assert.deepEqual(
      [await page.locator(':not(:defined)').count(), await page.getByRole('alert').count()],
      [0, 0],
      tag,
    );
    await page.close();
  }
});
