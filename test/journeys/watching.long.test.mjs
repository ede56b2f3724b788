import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { connectAsConfigured, COMMENT, fixPagination, readmeProject } from '../support/agent-fix.mjs';
import { eventually, runCli, startOpen, startServing } from '../support/cli.mjs';
import * as ui from '../support/page.mjs';
import { reportedAnswer, watchedProject } from '../support/watched-project.mjs';

const { button, newProfile, recordsIn, rows, visit, notice } = ui;

async function showFlagged(profile, url) {
  const page = await visit(profile, url);
  await page.getByRole('tab', { name: 'Flagged' }).click();
  const list = page.locator('mcp-flagged');
  await rows(list).first().waitFor();
  return { page, list };
}

const latestAnswer = (root, text) => eventually(async () => assert.equal(await reportedAnswer(root), text));

test('an agent fixes the pagination bug, and the person who watches only has to accept', async (t) => {
  const project = readmeProject();
  const { url } = await startOpen(t, project.root, ['--watch']);
  const page = await visit(await newProfile(t), url);
  await button(page, 'Start tracker').first().click();
  await ui.pickTool(page, 'list_issues');
  await ui.flag(page, await ui.execute(page, {}), COMMENT);
  await page.getByRole('tab', { name: 'Flagged' }).click();
  await eventually(() => assert.equal(recordsIn(project.root)[0].comment, COMMENT));

  const agent = await connectAsConfigured(t, project.root);
  const { note } = await fixPagination(agent, project);
  assert.ok(agent.characters <= 12_000, `The agent read ${agent.characters} characters`);

  const list = page.locator('mcp-flagged');
  await notice(page, 'server.mjs was saved. 1 changed, 1 holds.').waitFor();
  await rows(list).getByText('changed', { exact: true }).first().waitFor();
  const differences = rows(list).getByRole('group', { name: 'Differences', exact: true });
  await eventually(async () => assert.deepEqual(await differences.locator('.place').allInnerTexts(), ['$.nextCursor']));
  await list.getByRole('group', { name: 'Proposal' }).getByText(note).waitFor();
  await list
    .getByRole('listitem')
    .getByText(/Pages skip no issue\s+passed/)
    .waitFor();
  assert.deepEqual(await ui.violations(page), []);

  await button(list, 'Accept').click();
  await list.getByText('Nothing is flagged.').waitFor();
  await eventually(() => assert.equal(recordsIn(project.root)[0].rating, 'good'));
  assert.deepEqual((await agent.ask('inspector_records')).records, []);
});

test('saves in two tabs: a burst, a save during a rerun, a broken server, and what is not read-only', async (t) => {
  const testOf = (...tools) => JSON.stringify({ record: 'answer', steps: tools.map((tool) => ({ tool })) });
  const { root, save, takeJournal, journal } = watchedProject({
    flags: ['answer', 'append'],
    files: {
      '.mcp-inspector/tests/reads.json': testOf('answer'),
      '.mcp-inspector/tests/writes.json': testOf('answer', 'append'),
    },
  });
  // The server's journal is watched too.
  const { url } = await startOpen(t, root, ['--watch-path', root]);
  const profile = await newProfile(t);
  const other = await showFlagged(profile, url);
  const { page, list } = await showFlagged(profile, url);
  const done = notice(page, '1 changed, 1 holds, 2 wait.');
  const calls = () => journal().match(/^(answer|append) .*/gm) ?? [];

  for (const text of ['a', 'b', 'c', 'right']) save(text);
  await done.waitFor();
  // The rerun, the two runs that confirm it, and the test.
  assert.deepEqual(journal().trim().split('\n').sort(), [...Array(4).fill('answer right'), ...Array(4).fill('start')]);
  await rows(list).getByText('waits', { exact: true }).waitFor();
  await page.getByRole('button', { name: /^2 notices/ }).click();
  await button(page, 'Details').click();
  await notice(page, /^Waits for you: append .* does not declare append read-only/).waitFor();
  await notice(page, /^Waits for you: the test "writes"/).waitFor();
  await rows(other.list).getByText('changed', { exact: true }).first().waitFor();

  save('hang');
  await eventually(() => assert.equal(calls().at(-1), 'answer hang'));
  save('', 'export const text = ;');
  await notice(page, /SyntaxError: Unexpected token/).waitFor();
  await notice(page, 'oracle did not come up, so nothing was sent.').waitFor();
  await latestAnswer(root, 'right');

  save('mended');
  await done.waitFor();
  await latestAnswer(root, 'mended');
  assert.equal(await page.getByRole('alert').count(), 0);
  assert.deepEqual(
    takeJournal().filter((line) => line !== 'start'),
    [...Array(4).fill('right'), 'hang', ...Array(4).fill('mended')].map((text) => `answer ${text}`),
  );
});

test('an HTTP server that restarts by itself is rerun once it is back', async (t) => {
  const { root, save, journal } = watchedProject();
  const serve = (PORT) => startServing(t, process.execPath, [join(root, 'server.mjs')], { env: { PORT } });
  const first = await serve('0');
  const { url } = await startOpen(t, root, ['--watch', '--name', 'oracle', first.url]);
  const { page } = await showFlagged(await newProfile(t), url);
  save('right');
  await first.stop();
  await serve(new URL(first.url).port);
  await notice(page, 'answer.mjs was saved. 1 changed.').waitFor();
  assert.equal(journal(), `start\nstart\n${'answer right\n'.repeat(3)}`);
});

test('an HTTP server that wants a --header is rerun when it comes back with no save seen', async (t) => {
  const [{ root }, elsewhere] = [watchedProject(), watchedProject()];
  const serve = (PORT) =>
    startServing(t, process.execPath, [join(elsewhere.root, 'server.mjs')], { env: { PORT, KEY: 'CANARY-42' } });
  const first = await serve('0');
  const server = ['--name', 'oracle', '--header', 'X-Key: CANARY-42', first.url];
  const [{ url }, called, refused] = await Promise.all([
    startOpen(t, root, ['--watch', ...server]),
    runCli(['call', 'answer', ...server], { cwd: root }),
    runCli(['tools', first.url], { cwd: root }),
  ]);
  assert.deepEqual([called.code, called.stdout, refused.code], [0, 'wrong\n', 1]);
  assert.match(refused.stderr, /HTTP 403/);

  const { page } = await showFlagged(await newProfile(t), url);
  await button(page, 'Reconnect oracle').waitFor();
  await first.stop();
  elsewhere.takeJournal();
  elsewhere.save('right, CANARY-42');
  await page.getByRole('alert').waitFor();
  await serve(new URL(first.url).port);
  await notice(page, 'The server is back. 1 changed.').waitFor();
  await latestAnswer(root, 'right, [hidden]');
  assert.equal(elsewhere.journal(), `start\n${'answer right, CANARY-42\n'.repeat(3)}`);
});

test("a host's beforeCall is asked for each call that follows a save", async (t) => {
  const files = {
    '.mcp-inspector/tests/reads.json': JSON.stringify({ record: 'answer', steps: [{ tool: 'answer' }] }),
  };
  const { root, save, journal } = watchedProject({ files });
  const { page } = await showFlagged(await newProfile(t), (await startOpen(t, root, ['--watch'])).url);
  const allow = (isAllowed) =>
    page.locator('mcp-inspector').evaluate(async (panel, answer) => {
      const { getInspector } = await import('/mcp-inspector-elements.js');
      getInspector(panel.getAttribute('store'), { beforeCall: () => answer });
    }, isAllowed);
  await allow(false);
  save('right');
  await notice(page, 'was saved. 2 not run.').waitFor();
  await button(page, 'Details').click();
  await notice(page, /^Not sent: answer .*This page does not allow the call of answer/).waitFor();
  assert.doesNotMatch(journal(), /answer/);
  await latestAnswer(root, 'wrong');
  await allow(true);
  save('mended');
  await notice(page, '1 changed, 1 holds.').waitFor();
});

test('without --watch, Rerun flagged restarts a server only if its source is newer', async (t) => {
  const { root, save, takeJournal } = watchedProject();
  const { list } = await showFlagged(await newProfile(t), (await startOpen(t, root)).url);
  const rerun = async (report) => {
    await button(list, 'Rerun flagged').click();
    await list.getByText(report).waitFor();
    await button(list, 'Close').click();
    return takeJournal();
  };
  assert.deepEqual(await rerun('0 outputs changed'), ['start', 'answer wrong']);
  assert.deepEqual(await rerun('0 outputs changed'), ['answer wrong']);
  save('right');
  assert.deepEqual((await rerun('1 output changed')).sort(), [
    ...Array(3).fill('answer right'),
    ...Array(3).fill('start'),
  ]);

  const { code, stderr } = await runCli(['open', '--watch-path', 'srcc'], { cwd: root });
  assert.deepEqual([code, stderr.includes('"srcc", which does not exist')], [2, true]);
});
