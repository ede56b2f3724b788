import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { askAgent, connectAgent, eventually, startOpen } from '../support/cli.mjs';
import {
  button,
  execute,
  flag,
  newProfile,
  pickTool,
  rows,
  showView,
  violations,
  visit,
  notice,
} from '../support/page.mjs';
import { POLICY, shopEntry, shopFlag, shopProject } from '../support/shop-project.mjs';

const save = ({ root }) => appendFileSync(join(root, 'server.mjs'), '\n');
const report = (page) => page.locator('mcpi-job-report:visible');

async function openPanel(t, project, args = []) {
  const { url } = await startOpen(t, project.root, args);
  return visit(await newProfile(t), url);
}

test('flagging a call without hints offers the entry, and one click lets a save and the agent send it', async (t) => {
  const project = shopProject();
  const page = await openPanel(t, project, ['--watch']);
  await page
    .getByRole('button', { name: /^Start/ })
    .first()
    .click();
  await pickTool(page, 'list');
  await button(page, 'Execute').waitFor();
  assert.equal(await page.getByText('May delete or overwrite things').count(), 0);
  await pickTool(page, 'sql');
  await page.getByText('May delete or overwrite things: the server does not say otherwise.').waitFor();
  assert.equal(await page.locator('mcp-tool-card').getByRole('img', { name: 'Destructive' }).count(), 0);
  await flag(page, await execute(page, { sql: 'select 1' }), 'Wrong');
  await button(page, 'This call only reads').waitFor();

  await page.getByRole('tab', { name: /^Flagged/ }).click();
  const flagged = page.locator('mcp-flagged');
  save(project);
  await report(page).getByText('1 waits.').waitFor();
  assert.deepEqual(await violations(page), []);
  await button(flagged, 'shop touches no real data').click();
  await button(flagged, 'Undo').click();
  await eventually(() => assert.equal(project.read(POLICY), undefined));
  await button(flagged, 'This call only reads').click();
  await flagged.getByText(`Added to ${POLICY}`).waitFor();
  assert.deepEqual(JSON.parse(project.read(POLICY)), {
    version: 1,
    readOnly: [{ server: 'shop', tool: 'sql', input: { sql: 'select 1' } }],
  });

  save(project);
  await report(page).getByText('1 unchanged.').waitFor();
  const agent = await connectAgent(t, project.root);
  const [{ id }] = (await askAgent(agent, 'inspector_records')).records;
  assert.equal((await askAgent(agent, 'rerun_record', { id })).change, 'same');
  // Beside these three come the control runs, unless a save overtook them.
  assert.deepEqual([...new Set(project.journal())], ['shop sql']);
  assert.ok(project.journal().length >= 3);
});

test('a save repeats no write that the agent is allowed, and gives each write to a scratch server a new process', async (t) => {
  const first = shopFlag('shop', 'add', {}, '["seed","new"]');
  const files = {
    'fixtures/rows.json': ['seed'],
    [POLICY]: { allow: ['add', 'clean'].map((tool) => ({ server: 'shop', tool })) },
    '.mcp-inspector/tests/wipes.json': { record: first.id, steps: [{ tool: 'clean' }] },
  };
  const project = shopProject({
    servers: { shop: shopEntry('shop', { DB: '${MCP_INSPECTOR_RUN_DIR}/rows.json' }) },
    flags: [first, { ...first, id: 'second' }, shopFlag('shop', 'list', {}, '["seed"]')],
    files,
  });
  const page = await openPanel(t, project, ['--watch']);
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  await page.getByText('3 flagged').waitFor();
  save(project);
  await report(page).getByText('3 wait.').waitFor();
  await button(report(page), 'Details').click();
  await button(report(page), 'shop touches no real data').waitFor();
  // The flag's answer needs the fixture, so two more runs confirm the difference.
  assert.deepEqual(project.journal(), Array(3).fill('shop list'));

  project.write(POLICY, '{ "scratch": [] }');
  await notice(page, 'allows nothing until it is mended: scratch must be an object').waitFor();
  project.write(POLICY, { scratch: { shop: { fixture: 'fixtures' } } });
  save(project);
  await report(page).getByText('3 unchanged, 1 holds.').waitFor();
  assert.deepEqual(project.journal().slice(3), ['shop add', 'shop list', 'shop add', 'shop clean']);
});

test('in the panel too, no other server stands in for a write, or while a config is unread', async (t) => {
  const flags = ['delete_all', 'list'].map((tool) => shopFlag('scratch', tool));
  const wipe = { '.mcp-inspector/tests/wipe.json': { server: 'scratch', steps: [{ tool: 'add' }] } };
  for (const [files, journal, outcome] of [
    [wipe, ['prod list'], '1 did not, 1 not sent'],
    [{ ...wipe, '.cursor/mcp.json': '{ "mcpServers": { oops' }, [], '2 not sent'],
  ]) {
    const project = shopProject({ servers: { prod: shopEntry('prod') }, flags, files });
    const page = await openPanel(t, project);
    await page
      .getByRole('button', { name: /^Start/ })
      .first()
      .click();
    await pickTool(page, 'list');
    await page.getByRole('tab', { name: /^Flagged/ }).click();
    await rows(page).getByText('"prod" does not stand in for it, since delete_all may write').waitFor();
    await button(page, 'Rerun flagged').click();
    await report(page).getByText(outcome).waitFor();
    await showView(page, 'Tests');
    await button(page, 'Run all').click();
    await report(page).getByText('since add may write').waitFor();
    assert.deepEqual(project.journal(), journal);
  }
});

test('an entry holds no secret, and a double click adds none', async (t) => {
  const sql = "select * from users where key = 'k-7f3a9c1d2e'";
  const project = shopProject({
    flags: [shopFlag('shop', 'sql', { sql, password: 'hunter2-typed' }), shopFlag('gone', 'clean')],
    files: { '.env': 'SHOP_TOKEN=k-7f3a9c1d2e' },
  });
  const page = await openPanel(t, project);
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  const flagged = page.locator('mcp-flagged');
  await rows(flagged).filter({ hasText: 'clean' }).click();
  await rows(flagged).filter({ hasText: 'sql' }).click();
  await button(flagged, 'shop touches no real data').dispatchEvent('click', { detail: 2 });
  await button(flagged, 'This call only reads').click();
  await flagged.getByText(`Added to ${POLICY}`).waitFor();
  const input = { sql: "select * from users where key = '<any>'", password: '<any>' };
  assert.deepEqual(JSON.parse(project.read(POLICY)), {
    version: 1,
    readOnly: [{ server: 'shop', tool: 'sql', input }],
  });
  assert.equal(await flagged.getByRole('group', { name: 'Who may call it' }).count(), 0);
});

test('a flag lets the agent send only its own input, and says which entry covers it or why one does not', async (t) => {
  const project = shopProject({
    flags: [shopFlag('shop', 'delete_all', { sql: 'id = 4' })],
    files: { [POLICY]: { scratch: { shop: {} } } },
  });
  const server = ['--', process.execPath, join(project.root, 'server.mjs')];
  const page = await openPanel(t, project, server);
  const flagged = page.locator('mcp-flagged');
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  await flagged.getByText('"scratch" entry counts only for a stdio server that runs with').waitFor();
  await flagged.getByRole('button', { name: /^The agent may call/ }).click();
  await flagged.getByText(`Added to ${POLICY}`).waitFor();

  const agent = await connectAgent(t, project.root, server);
  await askAgent(agent, 'rerun_record', { id: 'shop-delete_all' });
  const narrowThenWide = /with this input: \{"allow".*"input":\{\}.*\n.*with any input: \{"allow"/;
  await assert.rejects(askAgent(agent, 'call_tool', { tool: 'delete_all' }), narrowThenWide);
  assert.deepEqual(project.journal(), ['bare delete_all']);

  await page.reload();
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  await flagged
    .getByText(`Covered by "allow" in ${POLICY}: The agent may call delete_all with this input only.`)
    .waitFor();
  project.write(POLICY, { readOnly: [{ server: 'shop', tool: 'delete_all' }] });
  await flagged.getByText(`Covered by "readOnly" in ${POLICY}: delete_all never writes.`).waitFor();
});
