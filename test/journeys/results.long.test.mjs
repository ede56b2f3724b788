import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, startOpen } from '../support/cli.mjs';
import {
  button,
  execute,
  newProfile,
  pickTool,
  recordsIn,
  rows,
  section,
  violations,
  visit,
} from '../support/page.mjs';
import { trackerProject } from '../support/tracker-project.mjs';

const TEST = { version: 1, name: 'Stats add up', steps: [{ tool: 'get_stats' }] };

test('an author reads a 300 kB result, flags it, and is told which definitions a restart changed', async (t) => {
  const tracker = trackerProject({ files: { '.mcp-inspector/tests/stats-add-up.json': JSON.stringify(TEST) } });
  const { url } = await startOpen(t, tracker.root, ['--', process.execPath, tracker.server]);
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await visit(await newProfile(t, { viewport: { width: 1280, height: 720 }, permissions }), url);
  const pane = page.getByRole('group', { name: 'Outcome' });
  const result = pane.getByRole('group', { name: 'Result', exact: true });
  const copied = (text) =>
    eventually(async () => assert.equal(await page.evaluate(() => navigator.clipboard.readText()), text));
  const isInView = (locator) =>
    eventually(async () => {
      const [box, view] = [await locator.boundingBox(), await result.boundingBox()];
      assert.ok(box.y >= view.y && box.y + box.height <= view.y + view.height);
    });

  await page.getByText(/^Definitions: ≈[\d,]+ tokens$/).waitFor();
  await pickTool(page, 'list_issues');
  await execute(page, {});
  const cursor = result.getByRole('treeitem', { name: '"nextCursor": "501"' });
  await isInView(cursor);
  await cursor.click();
  await button(pane, 'Copy path').click();
  await copied('$.nextCursor');
  await button(pane, 'Copy value').click();
  await copied('501');

  await pane.getByRole('searchbox', { name: 'Search the result' }).fill('"id": 500');
  await pane.getByText('1 of 1', { exact: true }).waitFor();
  await isInView(result.locator('mark.current').first());
  await pane.getByText('$.issues[499].id').waitFor();
  assert.deepEqual(await violations(page), []);
  await pane.getByRole('searchbox').fill('');
  await button(pane, 'Table').click();
  await result.getByRole('columnheader', { name: 'title' }).waitFor();
  await button(pane, 'Maximise').click();
  await eventually(async () => assert.equal((await result.boundingBox()).width, 1280));
  assert.deepEqual(await violations(page), []);
  await page.keyboard.press('Escape');

  await button(pane, 'Bad').click();
  await pane.getByRole('textbox', { name: 'Comment' }).fill('It skips one');
  await eventually(() => {
    const flags = recordsIn(tracker.root).map(({ rating, comment }) => [rating, comment]);
    assert.deepEqual(flags, [['bad', 'It skips one']]);
  });

  const { width } = await result.boundingBox();
  await page.getByRole('separator', { name: 'Width of the arguments' }).hover();
  await page.mouse.down();
  await page.mouse.move(900, 300);
  await page.mouse.up();
  await eventually(async () => assert.equal(Math.round((await result.boundingBox()).x / 10), 90));
  await page.getByRole('separator', { name: 'Width of the arguments' }).press('Enter');
  await eventually(async () => assert.equal((await result.boundingBox()).width, width));

  tracker.edit('.max(500).default(500)', '.max(100).default(100)');
  tracker.edit("  'get_stats',", "  'read_stats',");
  await page.getByRole('button', { name: /^Restart/ }).click();
  await button(page, '3 tools changed').click();
  await page.getByText('2 breaking · touches 1 flag and 1 test').waitFor();
  const changes = await page.getByRole('group', { name: 'Changed tools' }).innerText();
  assert.match(changes, /list_issues.*Flag It skips one.*\+ +"maximum": 100.*get_stats.*Test Stats add up/s);
  await button(page, 'Definition').click();
  await page.getByRole('table', { name: 'Parameters' }).getByText('default: 100').waitFor();
  assert.deepEqual(await violations(page), []);
  await page.locator('mcpi-tool-changes').getByRole('button', { name: 'Dismiss' }).click();
  await button(page, '3 tools changed').waitFor({ state: 'detached' });

  await pickTool(page, 'get_report');
  await execute(page, { assignee: 'ana' });
  await button(pane, 'Markdown').click();
  await result.getByRole('heading', { name: 'Issues of ana' }).waitFor();
  assert.deepEqual(await violations(page), []);
  await page.reload();
  await button(section(page, 'Unrated'), 'Show earlier calls').click();
  await rows(section(page, 'Unrated')).getByText('{"assignee":"ana"}').waitFor();
});
