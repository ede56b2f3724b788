import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { inRepo, startOpen } from '../support/cli.mjs';
import { readPage } from '../support/manual.mjs';
import { pack, projectWith, run, useInstalled, WORKING } from '../support/package.mjs';
import { execute, newProfile, pickTool, visit } from '../support/page.mjs';
import { serveSdk2 } from '../support/servers/sdk2.mjs';
import { serveSite } from '../support/site.mjs';

let packed, project;
before(async () => {
  packed = await pack();
  project = await projectWith([packed.tarball]);
});

test('the tarball holds only what users need', () => {
  const needed =
    /^(dist\/(lib|browser|node)\/.*(\.js|\.js\.map|\.d\.ts|app-sandbox\.html|LICENSES\.txt)|schemas\/.*|custom-elements\.json|package\.json|README\.md|LICENSE)$/;
  assert.deepEqual(
    packed.files.filter((path) => !needed.test(path)),
    [],
  );
});

test('an install has at most 50 packages and 55 MB, and the licences of what is bundled', async (t) => {
  const packages = (await run(project, 'npm', 'ls', '--all', '--parseable')).trim().split('\n').length - 1;
  const megabytes = Number.parseInt(await run(project, 'du', '-sk', 'node_modules')) / 1024;
  t.diagnostic(`${packages} packages, ${megabytes.toFixed(1)} MB`);
  assert.ok(packages <= 50 && megabytes <= 55, `${packages} packages, ${megabytes} MB`);
  const licences = readFileSync(
    join(project, 'node_modules/mcp-inspector-elements/dist/node/THIRD-PARTY-LICENSES.txt'),
    'utf8',
  );
  for (const name of ['undici', 'ws', 'chokidar', '@modelcontextprotocol/server']) {
    assert.ok(licences.includes(`Name: ${name}\n`) && !existsSync(join(project, 'node_modules', name)), name);
  }
});

test('the bundle has source maps that hold our sources', () => {
  const map = join(project, 'node_modules/mcp-inspector-elements/dist/browser/open-page.js.map');
  const { sources, sourcesContent } = JSON.parse(readFileSync(map, 'utf8'));
  const source = sourcesContent[sources.findIndex((path) => path.endsWith('src/open-page.ts'))];
  assert.equal(source, readFileSync(inRepo('src/open-page.ts'), 'utf8'));
});

test('the installed bin and entries work, also with no DOM', async () => {
  assert.deepEqual(await useInstalled(project), WORKING);
});

test('the installed `open` runs the sample without the 1.x SDK', async (t) => {
  assert.equal(existsSync(join(project, 'node_modules/@modelcontextprotocol/sdk')), false);
  const cli = join(project, 'node_modules/mcp-inspector-elements/dist/node/cli.js');
  const page = await visit(await newProfile(t), (await startOpen(t, project, [], cli)).url);
  await pickTool(page, 'search_products');
  assert.match(await (await execute(page, { query: 'mug' })).innerText(), /MUG-STN/);
});

test("the README's page runs on the installed files", async (t) => {
  const { url } = await serveSdk2(t, { cors: true });
  const html = readPage('README.md').blocks.find(({ lang }) => lang === 'html').text;
  const pages = { '/index.html': html.replace('http://localhost:3000/mcp', url) };
  const panel = await visit(await newProfile(t), (await serveSite(t, pages, { folder: project })).origin);
  await pickTool(panel, 'echo');
  await execute(panel, {});
});
