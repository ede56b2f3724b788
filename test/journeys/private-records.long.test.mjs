import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, runCli, startOpen } from '../support/cli.mjs';
import { gitIn } from '../support/git.mjs';
import { button, execute, newProfile, pickTool, recordsIn, rows, violations, visit, notice } from '../support/page.mjs';
import { watchedProject } from '../support/watched-project.mjs';

const RECORDS = '.vscode/inspector-records.json';
const flagOf = (id, more) => ({
  ...{ id, server: 'oracle', input: `{"of":"${id}"}`, output: [{ type: 'text', text: 'wrong' }] },
  ...{ rating: 'bad', comment: `about ${id}`, createdAt: '2026-01-01T00:00:00Z', ...more },
});
const fileOf = (...ids) =>
  JSON.stringify({ version: 1, records: { answer: ids.map((id, at) => flagOf(id, { priority: at + 1 })) } });

/** A watched project whose records file is committed. */
function committed(...ids) {
  const project = watchedProject({ files: { [RECORDS]: fileOf(...ids), '.gitignore': 'node_modules\njournal.txt\n' } });
  const reported = async () => JSON.parse((await runCli(['records'], { cwd: project.root })).stdout).records;
  return { ...project, git: gitIn(project.root), reported };
}

async function showFlagged(t, url) {
  const page = await visit(await newProfile(t), url);
  await page.getByRole('tab', { name: 'Flagged' }).click();
  const list = page.locator('mcp-flagged');
  await rows(list).first().waitFor();
  return { page, list };
}

const watching = async (t, root) => showFlagged(t, (await startOpen(t, root, ['--watch'])).url);
const commentOf = (row) => row.getByRole('textbox', { name: 'Comment' });

test('a watched rerun that quotes secrets reaches the agent and another browser, but no file that git takes', async (t) => {
  const { root, git, save, reported } = committed('one', 'two');
  const { url } = await startOpen(t, root, ['--watch']);
  const other = await showFlagged(t, url);
  const { list } = await showFlagged(t, url);
  const fail = `console.error('token tk-' + 4711); throw new Error('Bad password pw-' + 4711);`;
  save('', `export const text = { toString() { ${fail} } };`);
  await eventually(async () => {
    const [{ isError, output, logs }] = await reported();
    assert.deepEqual([isError, output, logs.trim()], [true, 'Bad password pw-4711', 'token tk-4711']);
  });
  for (const shown of [list, other.list]) await rows(shown).getByText('pw-4711').first().waitFor();
  assert.equal(git('status --porcelain -uall'), ' M answer.mjs\n');

  await commentOf(rows(list).last()).fill('still thinking');
  await eventually(() => assert.equal(recordsIn(root)[1].comment, 'still thinking'));
  git('add -A');
  assert.equal(git('diff --cached --name-only'), `${RECORDS}\nanswer.mjs\n`);
  assert.equal(git.tries('grep --cached -E pw-4711|tk-4711'), false);
});

test("each checkout reruns that branch's flags, shows its answers, and leaves the tree clean", async (t) => {
  const { root, git, save, reported, takeJournal } = committed('one');
  git('checkout -qb code');
  save('of code');
  git.commit();
  git('checkout -qb more');
  save('of more');
  writeFileSync(join(root, RECORDS), fileOf('one', 'two'));
  git.commit();
  git('checkout -q main');
  const { list } = await watching(t, root);

  const steps = [
    [() => git('checkout -q code'), ['of code']],
    [() => git('checkout -q more'), ['of more', 'of more']],
    [() => git('checkout -q main'), ['wrong']],
    [() => save('wrong'), ['wrong']],
    [() => git('checkout -q more'), ['of more', 'of more']],
  ];
  for (const [step, answers] of steps) {
    const since = new Date().toISOString();
    step();
    await eventually(async () => {
      const fresh = (await reported()).map(({ output, lastRunAt }) => lastRunAt > since && output);
      assert.deepEqual(fresh, answers);
    });
    await notice(list.page(), /was saved\. \d (un)?changed/).waitFor();
    // Two more runs confirm each change.
    const sent = answers.flatMap((answer) => Array(answer === 'wrong' ? 1 : 3).fill(`answer ${answer}`));
    assert.deepEqual(
      takeJournal().filter((line) => line !== 'start'),
      sent,
    );
    assert.equal(await rows(list).filter({ hasText: answers[0] }).count(), answers.length);
    assert.equal(git('status --porcelain -uall'), '');
  }
});

test('after a stash, a comment box that was typed in shows the file', async (t) => {
  const { root, git } = committed('one');
  const { page, list } = await watching(t, root);
  const box = commentOf(rows(list));
  await box.press('End');
  await box.pressSequentially(', edited');
  await box.blur();
  await eventually(() => assert.equal(recordsIn(root)[0].comment, 'about one, edited'));
  await page.getByText('Synced 1 record').waitFor();
  git('stash -q');
  await eventually(async () => assert.equal(await box.inputValue(), 'about one'));
  await box.press('End');
  await box.press('!');
  await eventually(() => assert.equal(recordsIn(root)[0].comment, 'about one!'));
});

test('Bad on a changed flag rates the new answer, and unflagging can be undone', async (t) => {
  const { root, save, reported } = committed('one', 'two');
  const { page, list } = await watching(t, root);
  const state = async () => (await reported()).map(({ id, comment, change }) => `${id}, ${comment}, ${change}`);
  const bad = button(rows(list).first(), 'Bad');
  save('still wrong');
  await list.getByText('2 changed').waitFor();
  await bad.and(page.locator('[aria-pressed=false]')).click();
  await eventually(async () => assert.deepEqual(await state(), ['one, about one, same', 'two, about two, changed']));
  assert.equal(recordsIn(root)[0].output[0].text, 'still wrong');

  // Undo gives the rating back to the call that had it, not to this later one.
  save('still wrong');
  await list.getByText('1 changed, 1 unchanged').waitFor();
  const judged = recordsIn(root)[0].runId;
  await bad.and(page.locator('[aria-pressed=true]')).click();
  await eventually(() => assert.equal(recordsIn(root).length, 1));
  await button(list.getByRole('status').filter({ hasText: 'Unflagged a call of answer.' }), 'Undo').click();
  await eventually(async () => assert.deepEqual(await state(), ['one, about one, same', 'two, about two, changed']));
  assert.equal(recordsIn(root)[0].runId, judged);
  assert.deepEqual(await violations(page), []);
});

test('a rating that is taken back under the result can be undone there', async (t) => {
  const { root } = committed('one');
  const page = await visit(await newProfile(t), (await startOpen(t, root)).url);
  await button(page, 'Start oracle').first().click();
  await pickTool(page, 'answer');
  await execute(page, {});
  const review = page.locator('mcpi-result-review');
  const isArchived = (is) =>
    eventually(() => assert.equal(readFileSync(join(root, RECORDS), 'utf8').includes('"good"'), is));
  await button(review, 'Good').click();
  await isArchived(true);
  await button(review, 'Good').click();
  await isArchived(false);
  await button(review, 'Undo').click();
  await isArchived(true);
});
