// Retakes docs/panel.png from the current build: `node scripts/screenshot.mjs`.
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inRepo, SAMPLE, startOpen, tempFolder } from '../test/support/cli.mjs';
import { execute, flag, newProfile, notice, pickTool, rows, section, visit } from '../test/support/page.mjs';

const order = (sku, quantity) => `{\n  "items": [{ "sku": "${sku}", "quantity": ${quantity} }]\n}`;

// A test, because the helpers hang their clean-up on one.
test('docs/panel.png', async (t) => {
  const root = join(tempFolder(), 'coffee-shop');
  const server = join(root, 'server.mjs');
  mkdirSync(root);
  copyFileSync(SAMPLE, server);
  symlinkSync(inRepo('node_modules'), join(root, 'node_modules'), 'junction');
  const { url } = await startOpen(t, root, ['--watch', '--', process.execPath, server]);
  const page = await visit(await newProfile(t, { viewport: { width: 1280, height: 540 } }), url);
  await pickTool(page, 'quote_order');
  await page.getByRole('searchbox', { name: 'Search tools' }).clear();
  await flag(page, await execute(page, order('MUG-STN', 4)), 'Four mugs should ship for free');
  await rows(section(page, 'Flagged')).locator('.toggle').click();
  await execute(page, order('TEA-50', 1));
  await flag(page, await execute(page, order('BEAN-250', 3)), 'Three bags at 9 should be 27');

  writeFileSync(server, readFileSync(server, 'utf8').replace('this.find(line.sku).price', '$& * line.quantity'));
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  await rows(page).locator('ins').getByText('27').first().waitFor();
  await notice(page, '2 changed.').waitFor();
  await page.getByText('Synced 2 records').waitFor();
  await page.screenshot({ path: inRepo('docs/panel.png') });
});
