import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { runCli, startOpen } from '../support/cli.mjs';
import {
  button,
  execute,
  newProfile,
  pickTool,
  rows,
  section,
  showView,
  typeArguments,
  violations,
  visit,
} from '../support/page.mjs';
import { BUGS, trackerProject } from '../support/tracker-project.mjs';

async function call(page, tool, input) {
  await pickTool(page, tool);
  return execute(page, input);
}

async function finishSaving(page, name) {
  await page.getByRole('textbox', { name: 'Test name' }).fill(name);
  await button(page, 'Save test').click();
  await page.getByText(`Saved as .mcp-inspector/tests/${name}.json`).waitFor();
  await page
    .getByText(/^(Not proven|Proven)/)
    .first()
    .waitFor();
  await button(page.locator('mcpi-save-test'), 'Dismiss').click();
}

/** One click saves it, and the form renames it. */
async function save(page, row, name) {
  await row.locator('.toggle').click();
  await button(row, 'Save as test').click();
  await button(row, 'Edit the test…').click();
  await finishSaving(page, name);
}

/** Makes a call that waits for the user, and gives its row. */
async function callAndAnswer(page, tool, input, answer) {
  await pickTool(page, tool);
  await typeArguments(page, JSON.stringify(input));
  await button(page, 'Execute').click();
  await answer();
  const row = rows(section(page, 'Unrated')).first();
  await row.getByRole('button', { name: new RegExp(`^Completed ${tool}`, 'i') }).waitFor();
  return row;
}

test('ten tests saved from the panel pass unedited, twice, and fail when their bug is put back', async (t) => {
  const { root, fix, replant } = trackerProject({
    isolated: true,
    files: { '.mcp-inspector/policy.json': JSON.stringify({ version: 1, scratch: { tracker: {} } }) },
  });
  Object.keys(BUGS).forEach(fix);
  const { url } = await startOpen(t, root, ['--config', join(root, '.vscode/mcp.json')]);
  const page = await visit(await newProfile(t), url);

  for (const [bug, { tool, input }] of Object.entries(BUGS))
    await save(page, await call(page, tool, input), bug.toLowerCase());
  await save(page, await call(page, 'get_issue', { id: 7 }), 'issue');
  await save(page, await call(page, 'get_report', { assignee: 'bo' }), 'report');
  await save(page, await call(page, 'add_comment', { id: 3, text: 'Seen' }), 'comment');
  const shareRoots = async () => {
    await button(page, 'Set roots').click();
    await page.locator('mcpi-roots-line textarea').fill(root);
    await button(page, 'Share').click();
  };
  await save(page, await callAndAnswer(page, 'list_workspaces', {}, shareRoots), 'roots');
  await save(page, await call(page, 'create_issue', { title: 'First' }), 'create');

  // This issue is number 1202 here, and 1201 in a run.
  await (
    await call(page, 'create_issue', { title: 'Second' })
  )
    .locator('.toggle')
    .click({ modifiers: ['ControlOrMeta'] });
  await (await call(page, 'get_issue', { id: 1202 })).getByRole('checkbox').check();
  const confirm = async () => {
    await page.getByRole('combobox', { name: /sure/ }).selectOption('true');
    await button(page, 'Accept').click();
  };
  await (await callAndAnswer(page, 'delete_issue', { id: 1202 }, confirm)).getByRole('checkbox').check();
  await button(page, 'Save as one test').click();
  await page.getByRole('textbox', { name: 'Expectation of step 3' }).waitFor();
  assert.deepEqual(await violations(page), []);
  await finishSaving(page, 'scenario');
  const { roots, steps } = JSON.parse(readFileSync(join(root, '.mcp-inspector/tests/scenario.json'), 'utf8'));
  assert.deepEqual(
    [roots, steps[2].input, steps[2].answers],
    [['.'], { id: '${id}' }, [{ action: 'accept', content: { sure: true } }]],
  );

  await showView(page, 'Tests');
  await button(page, 'Run all').click();

  await page.getByText('10 passed, 0 failed.').waitFor({ timeout: 120_000 });
  const again = await runCli(['test', '--root', root]);
  assert.equal(again.code, 0, again.stdout);

  Object.keys(BUGS).forEach(replant);
  const ids = Object.keys(BUGS).map((bug) => bug.toLowerCase());
  const { stdout } = await runCli(['test', ...ids, '--root', root]);
  assert.match(stdout, /4 tests: 0 passed, 4 failed/);
  assert.deepEqual(
    stdout.match(/(?<=Expected )\S+(?= to be)/g),
    Object.values(BUGS).map(({ path }) => path),
  );

  const updated = await runCli(['test', 'stats', '--update', '--root', root]);
  assert.match(updated.stdout, /Updated stats: .*\n.*\$\.open to be 800, but got 1200[^]*1 updated/);
  await page.getByRole('button', { name: /^stats.*failed stale/ }).click();
  await page.getByText('{"total":1200,"open":1200,"generatedAt":"<now>"}').waitFor();
  assert.deepEqual(await violations(page), []);
});
