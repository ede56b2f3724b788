// What a page loads, gzipped, with all the tags in one entry and with an entry for each.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { inRepo } from '../support/cli.mjs';
import { newProfile, rows, visit } from '../support/page.mjs';
import { serveSdk2 } from '../support/servers/sdk2.mjs';
import { pageLoading, serveSite } from '../support/site.mjs';

function assertWithin(t, site, budgetKb) {
  const files = [...new Set(site.requests.map(({ url }) => url).filter((url) => url.endsWith('.js')))];
  const bytes = (file) => gzipSync(readFileSync(inRepo(`dist/browser/${file}`)), { level: 9 }).length;
  const kb = files.reduce((sum, file) => sum + bytes(file), 0) / 1000;
  t.diagnostic(`${kb.toFixed(1)} kB gzipped in ${files.length} files, of ${budgetKb}`);
  assert.ok(
    kb > 0 && kb <= budgetKb,
    `${kb} kB is over ${budgetKb} kB: ${files.map((file) => `${file} ${bytes(file)}`).join(', ')}`,
  );
}

test('badges alone load at most 15 kB', async (t) => {
  const body = `<mcp-annotation-badges annotations='{"readOnlyHint":true}'></mcp-annotation-badges>`;
  const site = await serveSite(t, { '/index.html': pageLoading(['/tags/mcp-annotation-badges.js'], body) });
  const page = await visit(await newProfile(t), site.origin);
  await page.getByRole('img', { name: /read.only/i }).waitFor();
  assertWithin(t, site, 15);
});

const ENTRIES = {
  'the bundle': () => ['/mcp-inspector-elements.js'],
  'their own entries': (...tags) => tags.map((tag) => `/tags/${tag}.js`),
};

for (const [source, entriesOf] of Object.entries(ENTRIES)) {
  test(`history and sessions, fed by importCalls, load at most 125 kB from ${source}`, async (t) => {
    const entries = entriesOf('mcp-history', 'mcp-sessions-table');
    const body = '<mcp-sessions-table></mcp-sessions-table><mcp-history></mcp-history>';
    const site = await serveSite(t, { '/index.html': pageLoading(entries, body) });
    const page = await visit(await newProfile(t), site.origin);
    const call = {
      id: 'a',
      sessionId: 's',
      toolName: 'sum',
      result: { content: [] },
      startedAt: new Date().toISOString(),
    };
    await page.evaluate(
      async ([url, one]) => (await import(url)).getInspector().importCalls([one]),
      [entries[0], call],
    );
    await rows(page).getByText('sum').waitFor();
    await page.locator('tbody tr').waitFor();
    assertWithin(t, site, 125);
  });

  test(`the panel loads at most 260 kB up to its tool list from ${source}`, async (t) => {
    const { url } = await serveSdk2(t, { cors: true });
    const body = `<mcp-inspector server="${url}"></mcp-inspector>`;
    const site = await serveSite(t, { '/index.html': pageLoading(entriesOf('mcp-inspector'), body) });
    const page = await visit(await newProfile(t), site.origin);
    await page.getByRole('option').first().waitFor();
    assertWithin(t, site, 260);
  });
}
