import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { eventually, inRepo, tempFolder } from '../../support/cli.mjs';
import { button, diskProfile, newProfile, recordsIn, rows, visit } from '../../support/page.mjs';
import { inspectorOf, pageWith, serveSite } from '../../support/site.mjs';

const MINIMAL = inRepo('test/fixtures/formats/records-v1-minimal.json');
const PAGES = { '/index.html': pageWith('<mcp-sync></mcp-sync><mcp-history tool="sum"></mcp-history>') };
const project = () => tempFolder({ '.vscode/inspector-records.json': readFileSync(MINIMAL) });

async function dropFolder(page, folder) {
  await button(page, 'Link folder').waitFor();
  const { x, y } = await page.locator('mcp-sync').boundingBox();
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    await session.send('Input.dispatchDragEvent', { type, x: x + 40, y: y + 10, data });
  }
}

async function comment(page, text) {
  await rows(page).locator('.toggle').click();
  await page.getByRole('textbox', { name: 'Comment' }).fill(text);
}

test('a dropped folder is read, written, and remembered across a reload', async (t) => {
  const root = project();
  const profile = await diskProfile(t, undefined, { file_system_write_guard: 1, file_system_read_guard: 1 });
  const page = await visit(profile, (await serveSite(t, PAGES)).origin);
  await dropFolder(page, root);
  await page.getByText('Synced 1 record').waitFor();
  await page.reload();
  await comment(page, 'After the reload');
  await eventually(() => assert.equal(recordsIn(root)[0].comment, 'After the reload'));
});

test('when permission lapses, it says so and keeps the change', async (t) => {
  const root = project();
  const page = await visit(
    await diskProfile(t, undefined, { file_system_write_guard: 1 }),
    (await serveSite(t, PAGES)).origin,
  );
  await dropFolder(page, root);
  await page.getByText('Synced 1 record').waitFor();
  // Chromium may keep the grant over a reload, so the page is left until it lapses.
  const address = page.url();
  await eventually(async () => {
    await page.goto('about:blank');
    await page.waitForTimeout(500);
    await page.goto(address);
    await button(page, 'Grant permission').waitFor({ timeout: 10_000 });
  }, 40_000);
  await comment(page, 'Waiting');
  await page.locator('.said').getByText('Waiting').waitFor();
  await page.getByText('Needs permission').waitFor();
  assert.equal(recordsIn(root)[0].comment, 'Should be 42');
});

test('without a picker it offers import and download', async (t) => {
  const profile = await newProfile(t);
  await profile.addInitScript(() => delete window.showDirectoryPicker);
  const page = await visit(profile, (await serveSite(t, PAGES)).origin);
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Import').click()]);
  await chooser.setFiles(MINIMAL);
  await rows(page).waitFor();
  assert.equal(await button(page, 'Link folder').count(), 0);
  await (await inspectorOf(page)).evaluate((inspector) => inspector.rate('r1', 'good'));
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
  assert.equal(JSON.parse(readFileSync(await download.path(), 'utf8')).records.sum[0].rating, 'good');
});
