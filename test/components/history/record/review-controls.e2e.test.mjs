import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, startOpen } from '../../../support/cli.mjs';
import { button, execute, newProfile, pickTool, recordsIn, rows, section, visit } from '../../../support/page.mjs';
import { shopProject } from '../../../support/shop-project.mjs';

test('what is typed after Bad is the comment, and never takes the flag back', async (t) => {
  const { root } = shopProject();
  const page = await visit(await newProfile(t), (await startOpen(t, root, ['--config', `${root}/.mcp.json`])).url);
  await pickTool(page, 'list');
  const saved = [];
  for (const [place, key, focused] of [
    ['pane', undefined, 'textarea'],
    ['pane', 'Space', 'textarea'],
    ['row', undefined, 'textarea'],
    ['row', 'Enter', '.rate-bad'],
  ]) {
    const row = await execute(page, {});
    if (place === 'row') await row.locator('.toggle').click();
    const bad = button(place === 'row' ? row : page.locator('mcpi-result-pane'), 'Bad');
    await (key ? bad.press(key) : bad.click());
    const comment = `${place} should be nine by ${key ?? 'mouse'}`;
    saved.push(['bad', comment]);
    // A click is followed by typing at once, while the row moves.
    if (key) await eventually(async () => assert.equal(await rows(section(page, 'Flagged')).count(), saved.length));
    assert.equal(await page.locator(`${focused}:focus`).count(), 1, comment);
    await page.keyboard.type(comment);
    await eventually(() =>
      assert.deepEqual(
        recordsIn(root)
          .map((it) => [it.rating, it.comment])
          .sort(),
        saved.sort(),
      ),
    );
  }
});
