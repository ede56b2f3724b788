import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { inRepo } from '../../support/cli.mjs';
import { newProfile, rows } from '../../support/page.mjs';
import { serveSdk2 } from '../../support/servers/sdk2.mjs';
import { pageLoading, serveSite } from '../../support/site.mjs';

/** Opens a page that can load the bundle from `/`, and a second copy of it from `/copy/`. */
async function open(t, scripts, body, edit = (code) => code) {
  const files = readdirSync(inRepo('dist/browser')).filter((name) => name.endsWith('.js'));
  const copy = files.map((name) => [`/copy/${name}`, edit(readFileSync(inRepo(`dist/browser/${name}`), 'utf8'))]);
  const { origin } = await serveSite(t, { ...Object.fromEntries(copy), '/index.html': pageLoading(scripts, body) });
  const page = await (await newProfile(t)).newPage();
  const warnings = [];
  page.on('console', (message) => message.type() === 'warning' && warnings.push(message.text()));
  await page.goto(origin);
  return { page, warnings };
}

test("a second copy's tags follow the first copy's inspector, without a warning", async (t) => {
  const { url } = await serveSdk2(t, { cors: true });
  const { page, warnings } = await open(
    t,
    ['/tags/mcp-provider.js', '/tags/mcp-sessions-table.js', '/copy/mcp-inspector-elements.js'],
    '<mcp-provider><mcp-sessions-table></mcp-sessions-table><mcp-tools></mcp-tools><mcp-history></mcp-history></mcp-provider>',
  );
  await page.getByText('Connect a server to see its tools.').waitFor();
  await page.locator('mcp-provider').evaluate((provider, server) => (provider.server = server), url);
  await page.getByRole('option', { name: /^echo/ }).waitFor();
  await page.evaluate(async () =>
    (await import('/copy/mcp-inspector-elements.js')).getInspector().callTool({ tool: 'echo' }),
  );
  await rows(page).getByText('echo').waitFor();
  await page.getByRole('row', { name: /Active/ }).waitFor();
  assert.deepEqual(warnings, []);
});

test('a public tag that the host has taken is named in a warning, and the others work', async (t) => {
  const { page, warnings } = await open(
    t,
    ['/mcp-inspector-elements.js'],
    `<script>customElements.define('mcp-log', class extends HTMLElement {})</script><mcp-history></mcp-history>`,
  );
  await page.getByText('No calls yet').waitFor();
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /<mcp-log> is already defined by other code/);
});

const { version } = JSON.parse(readFileSync(inRepo('package.json'), 'utf8'));
const asOtherVersion = (code) => code.replaceAll(`\`${version}\``, '`0.0.1`');

test('beside another version, the free tags work on their own inspector, and a taken tag is named', async (t) => {
  const { page, warnings } = await open(
    t,
    ['/tags/mcp-provider.js', '/copy/mcp-inspector-elements.js'],
    '<mcp-provider><mcp-history></mcp-history></mcp-provider>',
    asOtherVersion,
  );
  await page.getByText('No calls yet').waitFor();
  const isShared = await page.evaluate(
    async () =>
      (await import('/copy/mcp-inspector-elements.js')).getInspector() ===
      document.querySelector('mcp-provider').inspector,
  );
  assert.equal(isShared, false);
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /<mcp-provider> is already defined .* another version/);
});

test("a view says so when it would have to use another version's private element", async (t) => {
  const { page } = await open(
    t,
    ['/tags/mcp-history.js', '/copy/mcp-inspector-elements.js'],
    '<mcp-history></mcp-history>',
    asOtherVersion,
  );
  await page.getByText('No calls yet').waitFor();
  await page.evaluate(() => document.body.append(document.createElement('mcp-flagged')));
  await page.getByRole('alert').getByText('Load only one version on a page').waitFor();
});
