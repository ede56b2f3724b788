import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { COMMENT, connectAsConfigured, fixPagination, readmeProject, RECORDS_FILE } from '../support/agent-fix.mjs';
import { eventually, runCli, startOpen } from '../support/cli.mjs';
import {
  button,
  execute,
  flag,
  newProfile,
  pickTool,
  recordsIn,
  rows,
  section,
  showView,
  visit,
} from '../support/page.mjs';
import { trackerProject } from '../support/tracker-project.mjs';

const NO_SHELL = { skip: process.platform === 'win32' };

test(
  "an agent with the README's config fixes a flag within its budget, while the user watches",
  NO_SHELL,
  async (t) => {
    const project = readmeProject();
    const { root } = project;
    const open = await startOpen(t, root, ['--', 'node', project.server]);
    const page = await visit(await newProfile(t, { permissions: ['clipboard-read', 'clipboard-write'] }), open.url);
    await pickTool(page, 'list_issues');
    await flag(page, await execute(page, {}), COMMENT);
    await eventually(() =>
      assert.deepEqual(
        recordsIn(root).map(({ server, comment }) => [server, comment]),
        [['tracker', COMMENT]],
      ),
    );

    await page.getByRole('tab', { name: /^Flagged/ }).click();

    const agent = await connectAsConfigured(t, root);
    const { id, note } = await fixPagination(agent, project);
    t.diagnostic(`${agent.characters} characters of tool output`);
    assert.ok(agent.characters <= 12_000, `${agent.characters} characters`);

    const [reported] = (await agent.ask('inspector_records')).records;
    assert.deepEqual([reported.change, recordsIn(root)[0].lastRunAt], ['changed', null]);
    assert.deepEqual(
      recordsIn(root).map((record) => [record.id, record.rating]),
      [[id, 'bad']],
    );

    const flagged = page.locator('mcp-flagged');
    await flagged.locator('.verdict.changed').waitFor();
    await flagged.getByRole('group', { name: 'Proposal' }).getByText(note).waitFor();
    await flagged
      .getByRole('list', { name: 'Tests of this record' })
      .getByText(/passed/i)
      .waitFor();

    await rows(flagged).locator('.toggle').click();
    await button(flagged, 'Copy as command').click();
    const line = await eventually(async () => {
      const copied = await page.evaluate(() => navigator.clipboard.readText());
      assert.equal(copied, 'npx --no-install mcp-inspector-elements call list_issues --name tracker');
      return copied;
    });
    assert.equal(
      execFileSync('sh', ['-c', `${line} --select '$.nextCursor'`], { cwd: root, encoding: 'utf8' }),
      '"500"\n',
    );

    await button(flagged, 'Accept').click();
    await eventually(() => assert.equal(recordsIn(root)[0].rating, 'good'));
    await showView(page, 'Sessions');
    await page.getByText('test-agent (agent)').waitFor();
    assert.equal((await runCli(['test'], { cwd: root })).code, 0);
  },
);

test('flags outlive a new serverInfo.name, and their rerun says which server it uses', async (t) => {
  const project = trackerProject({ files: { '.vscode/mcp.json': '{"servers":{}}' } });
  const { root, server } = project;
  const open = await startOpen(t, root, ['--env', `TRACKER_DIR=${join(root, 'data')}`, '--', process.execPath, server]);
  const page = await visit(await newProfile(t), open.url);
  await pickTool(page, 'get_stats');
  await flag(page, await execute(page, {}), 'Closed issues count as open');
  const [{ server: name }] = await eventually(() => (assert.ok(recordsIn(root).length), recordsIn(root)));

  project.edit(`name: '${name}'`, "name: 'renamed'");
  await button(page, `Restart ${name}`).click();
  const flagged = section(page, 'Flagged');
  await button(page, 'Restart renamed').waitFor();
  await eventually(async () => {
    const toggle = rows(flagged).locator('.toggle');
    if ((await toggle.getAttribute('aria-expanded')) === 'false') await toggle.click();
    assert.ok(await button(flagged, 'Rerun').count());
  });
  await flagged.getByText(`There is no server "${name}", so "renamed"`).waitFor();
  await button(flagged, 'Rerun').click();
  await eventually(() => assert.ok(recordsIn(root)[0].lastRunAt));
});

test("a tap's call reruns under open with the same command, and with two stand-ins a record asks", async (t) => {
  const project = trackerProject();
  const { root, server } = project;
  const tap = { command: 'npx', args: ['mcp-inspector-elements', 'tap', '--', 'node', 'server.mjs'] };
  writeFileSync(join(root, '.vscode/mcp.json'), JSON.stringify({ servers: { files: tap } }));
  const record = { id: 'a', server: 'files', input: '{}', output: [], rating: 'bad', createdAt: '2026-01-05' };
  const annotations = { readOnlyHint: true };
  writeFileSync(
    join(root, RECORDS_FILE),
    JSON.stringify({ version: 1, records: { get_stats: [{ ...record, annotations }] } }),
  );
  const profile = await newProfile(t);
  const openFlag = async (...args) => {
    const open = await startOpen(t, root, args);
    const page = await visit(profile, open.url);
    await pickTool(page, 'get_stats');
    await rows(section(page, 'Flagged')).locator('.toggle').click();
    return { flagged: section(page, 'Flagged'), close: () => page.close().then(open.stop) };
  };
  const rerunsAfter = (earlier) =>
    eventually(() => (assert.notEqual(recordsIn(root)[0].runId, earlier), recordsIn(root)[0].runId));

  const same = await openFlag('--', 'node', server);
  await button(same.flagged, 'Rerun').click();
  const runId = await rerunsAfter(undefined);
  assert.equal(await same.flagged.getByText('There is no server').count(), 0);
  await same.close();

  const entry = { command: process.execPath, args: [server] };
  writeFileSync(join(root, 'two.json'), JSON.stringify({ servers: { north: entry, south: entry } }));
  const { flagged } = await openFlag('--config', join(root, 'two.json'));
  await button(flagged, 'Use north').click();
  await button(flagged, 'Rerun').click();
  await rerunsAfter(runId);
});
