import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { inRepo } from '../support/cli.mjs';
import { execute, newProfile, pickTool, rows, visit } from '../support/page.mjs';
import { serveSdk2 } from '../support/servers/sdk2.mjs';
import { pageLoading, serveSite } from '../support/site.mjs';

const [{ declarations: elements }] = JSON.parse(readFileSync(inRepo('custom-elements.json'), 'utf8')).modules;
const TAGS = elements.map(({ tagName }) => tagName);
/** The public tags that another one extends. */
const COMES_WITH = { 'mcp-inspector': ['mcp-provider'] };

test('every tag has an entry with types, and both of its forms can be imported with no DOM', () => {
  for (const tag of TAGS) assert.ok(existsSync(inRepo(`dist/lib/tags/${tag}.d.ts`)), tag);
  const script = `for (const { tagName, name } of ${JSON.stringify(elements.map(({ tagName, name }) => ({ tagName, name })))})
    for (const entry of ['mcp-inspector-elements/tags/' + tagName, './dist/browser/tags/' + tagName + '.js'])
      console.log((await import(entry))[name].prototype.render ? tagName : entry);`;
  const output = execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: inRepo('') });
  assert.deepEqual(
    String(output).trim().split('\n'),
    TAGS.flatMap((tag) => [tag, tag]),
  );
});

/** The code of a module and of all that it imports, at once or later. */
function reachableCode(entry) {
  const code = new Map();
  const files = new Set([entry]);
  for (const file of files) {
    code.set(file, readFileSync(file, 'utf8').replace(/^\s*(\/\/|\/?\*).*$/gm, ''));
    for (const [, path] of code.get(file).matchAll(/(?:from |import[ (])["'](\.[^"']+)["']/g)) {
      files.add(join(dirname(file), path));
    }
  }
  return [...code.values()].join('\n');
}

test('an entry can reach the definition of every tag that it renders', () => {
  const missing = TAGS.flatMap((tag) => {
    const code = reachableCode(inRepo(`dist/lib/tags/${tag}.js`));
    const rendered = new Set([...code.matchAll(/<\/(mcpi?-[\w-]+)/g)].map(([, name]) => name));
    return [...rendered]
      .filter((name) => !code.includes(`customElement("${name}")`))
      .map((name) => `${tag} lacks ${name}`);
  });
  assert.deepEqual(missing, []);
});

test('each entry registers its own tag, which renders alone', async (t) => {
  const pages = Object.fromEntries(TAGS.map((tag) => [`/${tag}.html`, pageLoading([`/tags/${tag}.js`], '')]));
  const { origin } = await serveSite(t, pages);
  const page = await (await newProfile(t)).newPage();
  for (const tag of TAGS) {
    await page.goto(`${origin}/${tag}.html`);
    const defined = await page.evaluate((all) => all.filter((name) => customElements.get(name)), TAGS);
    assert.deepEqual(new Set(defined), new Set([tag, ...(COMES_WITH[tag] ?? [])]));
    await page.evaluate((name) => document.body.appendChild(document.createElement(name)).updateComplete, tag);
    await page.locator('p.loading').first().waitFor({ state: 'detached' });
    assert.deepEqual(
      [await page.locator(':not(:defined)').count(), await page.getByRole('alert').count()],
      [0, 0],
      tag,
    );
  }
});

test('tags from several entries share one inspector, whatever their order', async (t) => {
  const { url } = await serveSdk2(t, { cors: true });
  const entries = ['mcp-history', 'mcp-tools', 'mcp-sessions-table', 'mcp-provider'].map((tag) => `/tags/${tag}.js`);
  const body = `<mcp-provider store="own" server="${url}">
    <mcp-tools><mcp-history tool></mcp-history></mcp-tools><mcp-sessions-table></mcp-sessions-table>
    <mcp-history id="all"></mcp-history></mcp-provider>`;
  const page = await visit(
    await newProfile(t),
    (await serveSite(t, { '/index.html': pageLoading(entries, body) })).origin,
  );
  await pickTool(page, 'echo');
  await execute(page, {});
  await rows(page.locator('#all')).getByText('echo').waitFor();
  await page.getByRole('row', { name: /Active/ }).waitFor();
});
