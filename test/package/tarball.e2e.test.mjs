import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { inRepo, startOpen } from '../support/cli.mjs';
import { pack, projectWith, useInstalled, WORKING } from '../support/package.mjs';
import { execute, newProfile, pickTool, rows, visit } from '../support/page.mjs';
import { serveSdk2 } from '../support/servers/sdk2.mjs';
import { serveSite } from '../support/site.mjs';

let packed, project;
before(async () => {
  packed = await pack();
  project = await projectWith([packed.tarball]);
});

test('the tarball holds only what users need', () => {
  const needed =
    /^(dist\/(lib|browser|node|vscode)\/.*(\.js|\.d\.ts|app-sandbox\.html)|schemas\/.*|custom-elements\.json|package\.json|README\.md|LICENSE)$/;
  assert.deepEqual(
    packed.files.filter((path) => !needed.test(path)),
    [],
  );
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

/** The `html` examples of a Markdown file, aimed at `url`. */
function examples(file, url) {
  const blocks = [...readFileSync(inRepo(file), 'utf8').matchAll(/```html\n(.*?)```/gs)];
  return blocks.map(([, html]) => html.replaceAll('http://localhost:3000/mcp', url));
}

test("the README's and the docs' embed examples run", async (t) => {
  const { url } = await serveSdk2(t, { cors: true });
  const [readme, scattered, themed, limited, scoped, ...untested] = [
    ...examples('README.md', url),
    ...examples('docs/embedding.md', url),
  ];
  assert.deepEqual(untested, []);
  const pages = { '/readme.html': readme, '/scattered.html': scattered, '/themed.html': themed };
  pages['/fragments.html'] = `${scattered}<div id="limited">${limited}</div><div id="scoped">${scoped}</div>`;
  const { origin } = await serveSite(t, pages, { folder: project });
  const profile = await newProfile(t);

  const panel = await visit(profile, `${origin}/readme.html`);
  await pickTool(panel, 'echo');
  await execute(panel, {});

  const dashboard = await visit(profile, `${origin}/scattered.html`);
  await rows(dashboard).getByText('Should be louder').first().waitFor();
  await dashboard.getByRole('row', { name: /Active.*shop/ }).waitFor();

  const fragments = await visit(profile, `${origin}/fragments.html`);
  await rows(fragments.locator('#limited')).first().waitFor();
  assert.equal(await fragments.locator('#limited').getByRole('button', { name: 'Export calls' }).count(), 0);
  await fragments.locator('#scoped').getByRole('option').first().waitFor();

  const custom = await visit(profile, `${origin}/themed.html`);
  await pickTool(custom, 'echo');
  const colour = await custom
    .getByRole('button', { name: 'Execute' })
    .evaluate((button) => getComputedStyle(button).backgroundColor);
  assert.equal(colour, 'rgb(102, 51, 153)');
});
