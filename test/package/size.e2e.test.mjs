import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { inRepo } from '../support/cli.mjs';
import { newProfile, rows, visit } from '../support/page.mjs';
import { serveSdk2 } from '../support/servers/sdk2.mjs';
import { inspectorOf, pageWith, serveSite } from '../support/site.mjs';

function assertWithin(t, files, budgetKb) {
  const bytes = (file) => gzipSync(readFileSync(inRepo(`dist/browser/${file}`)), { level: 9 }).length;
  const kb = [...new Set(files)].reduce((sum, file) => sum + bytes(file), 0) / 1000;
  t.diagnostic(`${kb.toFixed(1)} kB gzipped, of ${budgetKb}`);
  assert.ok(
    kb > 0 && kb <= budgetKb,
    `${kb} kB is over ${budgetKb} kB: ${files.map((file) => `${file} ${bytes(file)}`).join(', ')}`,
  );
}

const scriptsFrom = (site) => site.requests.map(({ url }) => url).filter((url) => url.endsWith('.js'));

test('a page with history and sessions loads at most 50 kB', async (t) => {
  const pages = { '/index.html': pageWith('<mcp-sessions-table></mcp-sessions-table><mcp-history></mcp-history>') };
  const site = await serveSite(t, pages);
  const page = await visit(await newProfile(t), site.origin);
  const call = {
    id: 'a',
    sessionId: 's',
    toolName: 'sum',
    result: { content: [] },
    startedAt: new Date().toISOString(),
  };
  await (await inspectorOf(page)).evaluate((inspector, one) => inspector.importCalls([one]), call);
  await rows(page).waitFor();
  site.requests.length = 0;
  await page.reload();
  await rows(page).getByText('sum').waitFor();
  await page.locator('tbody tr').waitFor();
  assertWithin(t, scriptsFrom(site), 50);
});

test('the panel loads at most 170 kB up to its tool list', async (t) => {
  const { url } = await serveSdk2(t, { cors: true });
  const site = await serveSite(t, { '/index.html': pageWith(`<mcp-inspector server="${url}"></mcp-inspector>`) });
  const page = await visit(await newProfile(t), site.origin);
  await page.getByRole('option').first().waitFor();
  assertWithin(t, scriptsFrom(site), 170);
});

test('every chunk together is at most 350 kB', (t) => {
  assertWithin(t, readdirSync(inRepo('dist/browser')), 350);
});
