import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually, runCli, startOpen } from '../support/cli.mjs';
import { button, execute, flag, newProfile, pickTool, recordsIn, rows, violations, visit } from '../support/page.mjs';
import { BUGS, trackerProject } from '../support/tracker-project.mjs';

const FLAGS = [...Object.values(BUGS), { tool: 'get_report', input: { assignee: 'ana' } }];

test('five flags on the tracker: no edit is no change, and each fix is exactly its one change', async (t) => {
  const tracker = trackerProject();
  const { url } = await startOpen(t, tracker.root, ['--', process.execPath, tracker.server]);
  const page = await visit(await newProfile(t), url);
  for (const { tool, input } of FLAGS) {
    await pickTool(page, tool);
    await flag(page, await execute(page, input), 'No');
  }
  await page.getByRole('tab', { name: 'Flagged' }).click();
  const list = page.locator('mcp-flagged');
  const agentSees = (expected) =>
    eventually(async () => {
      const { records } = JSON.parse((await runCli(['records', '--root', tracker.root])).stdout);
      assert.deepEqual(Object.fromEntries(records.map(({ toolName, change }) => [toolName, change])), expected);
    });
  const changes = Object.fromEntries(FLAGS.map(({ tool }) => [tool, 'volatile']));

  // A duration is no UUID and no time of day, so it counts until it is ignored.
  await button(list, 'Rerun flagged').click();
  await list
    .getByText('1 output changed, 4 did not. It differs only in $.tookMs, which looks like a timing.')
    .waitFor();
  await button(list, 'Ignore it').click();
  await list.getByText('0 outputs changed, 5 did not.').waitFor();
  await agentSees(changes);

  for (const [index, [bug, { tool, path }]] of Object.entries(BUGS).entries()) {
    tracker.fix(bug);
    await page.getByRole('button', { name: /^Restart/ }).click();
    await button(list, 'Rerun flagged').click();
    await list.getByText(`${index + 1} output${index ? 's' : ''} changed, ${4 - index} did not.`).waitFor();
    const differences = rows(list).filter({ hasText: tool }).getByRole('group', { name: 'Differences', exact: true });
    await eventually(async () => assert.deepEqual(await differences.locator('.place').allInnerTexts(), [path]));
    changes[tool] = 'changed';
  }
  await agentSees(changes);
  assert.deepEqual(await violations(page), []);

  // The next record's Good moves under the pointer between the two clicks.
  await button(rows(list).nth(2), 'Good').hover();
  await page.mouse.down().then(() => page.mouse.up());
  await eventually(async () => assert.equal(await rows(list).count(), 4));
  await page.mouse.down({ clickCount: 2 }).then(() => page.mouse.up({ clickCount: 2 }));
  await rows(list).first().getByRole('textbox', { name: 'Comment' }).fill('Written after both clicks');
  await eventually(() => assert.ok(recordsIn(tracker.root).some(({ comment }) => comment.startsWith('Written'))));
  assert.equal(recordsIn(tracker.root).filter(({ rating }) => rating === 'good').length, 1);
});
