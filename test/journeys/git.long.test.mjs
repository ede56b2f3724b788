import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually, startOpen, tempFolder } from '../support/cli.mjs';
import { gitIn } from '../support/git.mjs';
import {
  button,
  execute,
  flag,
  hostRequests,
  newProfile,
  pickTool,
  recordsIn,
  section,
  violations,
  visit,
} from '../support/page.mjs';

const RECORDS = '.vscode/inspector-records.json';
const commentsIn = (root) => recordsIn(root).map(({ comment }) => comment);

async function panel(t, root, profile) {
  const page = await visit(profile ?? (await newProfile(t)), (await startOpen(t, root)).url);
  await pickTool(page, 'search_products');
  return page;
}

test('with the panel open, git can stash, switch and merge, and what it throws away can be written back', async (t) => {
  const root = tempFolder();
  const git = gitIn(root);
  const page = await panel(t, root);
  const notice = page.getByText('This browser kept its version of 1 record');
  const shown = (comment) => section(page, 'Flagged').getByText(comment, { exact: true }).first();
  const flagAndWait = async (comment) => {
    await flag(page, await execute(page, { query: comment }), comment);
    await eventually(() => assert.ok(commentsIn(root).includes(comment)));
    await page.getByText(/^Synced \d/).waitFor();
  };
  await flagAndWait('one');
  git.commitRecords();
  await flagAndWait('two');

  git('stash -q');
  await notice.waitFor();
  await shown('two').waitFor({ state: 'hidden' });
  await page.getByText('What was kept').click();
  assert.deepEqual(await violations(page), []);
  git('stash pop -q');
  await notice.waitFor({ state: 'hidden' });
  await shown('two').waitFor();

  git('checkout -q -- .');
  await notice.waitFor();
  await page.reload();
  await notice.waitFor();
  assert.equal(git('status --porcelain .vscode'), '');
  await button(page, 'Write back').click();
  await eventually(() => assert.deepEqual(commentsIn(root), ['one', 'two']));
  git.commitRecords();

  const text = readFileSync(join(root, RECORDS), 'utf8');
  for (const [command, comment] of [
    ['checkout -qb other', 'theirs'],
    ['checkout -q main', 'ours'],
  ]) {
    git(command);
    writeFileSync(join(root, RECORDS), text.replace('"comment": "two"', `"comment": "${comment}"`));
    git.commitRecords();
  }
  assert.equal(git.tries('merge -q other'), false);
  await button(page, 'Keep both sides').click();
  await page.getByText('Synced 2 records').waitFor();
  assert.equal(recordsIn(root).length, 2);
});

test('typing beside a 5 MB result does not move the file, and a broken file is left alone', async (t) => {
  const record = (id, text) => ({
    ...{ id, toolName: 'search_products', input: `{"query":"${id}"}`, output: [{ type: 'text', text }] },
    ...{ createdAt: '2026-01-01T00:00:00Z', rating: id === 'large' ? 'good' : 'bad' },
  });
  const records = { search_products: [record('large', 'x'.repeat(5e6)), record('small', 'wrong')] };
  const root = tempFolder({ [RECORDS]: JSON.stringify({ version: 1, records }, null, 2) });
  const profile = await newProfile(t);
  const sent = hostRequests(profile);
  const page = await panel(t, root, profile);
  await section(page, 'Flagged').locator('.toggle').first().click();
  sent.length = 0;
  const sentence = 'The total leaves out the second mug in the basket.';
  await page.getByRole('textbox', { name: 'Comment' }).pressSequentially(sentence, { delay: 40 });
  await eventually(() => assert.ok(commentsIn(root).includes(sentence)));
  await page.getByText('Synced 2 records').waitFor();
  const requests = () => sent.filter(({ args }) => args[0] === RECORDS);
  const writes = requests().filter(({ method }) => method !== 'readVersioned');
  assert.ok(writes.length >= 1 && writes.length <= 10, `${writes.length} writes`);
  const moved = requests().reduce((sum, { length }) => sum + length, 0);
  assert.ok(moved < 100_000, `${moved} bytes`);

  // Reloaded, so that every timer of the page is the fake clock's.
  await page.clock.install();
  await page.reload();
  await page.getByText('Synced 2 records').waitFor();
  writeFileSync(join(root, RECORDS), `{"version":1,"records":{"a":["${'x'.repeat(1e6)}"`);
  await page.getByText(/Sync failed.*ends too early/).waitFor();
  const before = requests().length;
  for (let second = 0; second < 20; second++) await page.clock.runFor(1000);
  assert.ok(requests().length - before <= 1, `${requests().length - before} looks`);
});
