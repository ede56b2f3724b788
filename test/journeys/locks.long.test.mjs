import assert from 'node:assert/strict';
import { test } from 'node:test';
import { askAgent, connectAgent, eventually, runCli, startOpen } from '../support/cli.mjs';
import { lockingProject } from '../support/locking-project.mjs';
import { button, newProfile, visit, notice } from '../support/page.mjs';

async function openLocking(t, env) {
  const project = lockingProject(env);
  const page = await visit(await newProfile(t), (await startOpen(t, project.root, ['--watch'])).url);
  const api = (method, ...args) =>
    page.evaluate(([name, rest]) => document.querySelector('mcp-inspector').inspector[name](...rest), [method, args]);
  await eventually(() => api('listTools', 'shop'));
  const measured = (id) =>
    eventually(
      () => assert.ok(JSON.parse(project.read(`.mcp-inspector/evidence/${id}.json`)).calls[id].controls),
      60_000,
    );
  const edit = (from, to) => project.write('server.mjs', project.read('server.mjs').replace(from, to));
  return { ...project, page, api, measured, edit };
}

for (const [when, env] of [
  ['as it starts', {}],
  ['as it starts, and exits without a word', { SILENT: '1' }],
  ['when it is first called', { LAZY: '1' }],
]) {
  test(`open, agent and test take turns at a server that locks its database ${when}`, async (t) => {
    const { root, journal, page, api, measured, edit } = await openLocking(t, env);
    const { id } = await api('callTool', { tool: 'total' });
    await api('rate', id, 'good');
    // The control runs evict nobody, and use the page's process.
    await measured(id);
    assert.equal(new Set(journal()).size, 1);

    const agent = await connectAgent(t, root);
    assert.equal((await askAgent(agent, 'call_tool', { tool: 'total' })).output, 'Total: 1');
    await page.getByText('shop allows one process at a time, and was stopped for another').waitFor();
    const { code, stdout } = await runCli(['test'], { cwd: root });
    assert.equal(code, 0, stdout);
    assert.match((await askAgent(agent, 'call_tool', { tool: 'total' })).note, /What it kept in memory is lost/);

    edit('Total: 1', 'Total: 2');
    await page.getByRole('tab', { name: /^Flagged/ }).click();
    await notice(page, 'server.mjs was saved. 1 regressed, 1 failed.').waitFor({ timeout: 60_000 });
    assert.equal((await askAgent(agent, 'rerun_record', { id })).change, 'changed');
  });
}

test('an error about a locked account, or a syntax error, stops no other process', async (t) => {
  const { root, write, read, journal } = lockingProject({ LAZY: '1' });
  write('server.mjs', read('server.mjs').replace('    open();', ''));
  const agent = await connectAgent(t, root);
  await askAgent(agent, 'call_tool', { tool: 'total' });
  const [pid] = journal();
  assert.match((await runCli(['call', 'account'], { cwd: root })).stdout, /account is locked/);
  write('server.mjs', 'const = 1;');
  assert.match((await runCli(['test'], { cwd: root })).stdout, /SyntaxError/);
  assert.ok(process.kill(Number(pid), 0));
});

test('after a write on a locked server, a restart that holds or one button settles a verdict', async (t) => {
  const { page, api, measured, edit } = await openLocking(t);
  await api('callTool', { tool: 'add' });
  const [good, flag] = [await api('callTool', { tool: 'total' }), await api('callTool', { tool: 'trace' })];
  await Promise.all([api('rate', good.id, 'good'), api('rate', flag.id, 'bad')]);
  await Promise.all([measured(good.id), measured(flag.id)]);
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  const list = page.locator('mcp-flagged');
  edit('Items: 1', 'Items: 2');
  await notice(page, 'was saved. 1 unknown, 2 hold.').waitFor({ timeout: 60_000 });

  // The replay's process needs the lock that the page's own holds.
  await list.getByText(/^Came after/).click();
  await button(list, 'Replay them and rerun').click();
  await button(list, 'Run anyway').click();
  await list.locator('.verdict.changed').waitFor();
  edit('Total: 1', 'Total: 2');
  await notice(page, 'was saved. 1 regressed, 1 failed, 1 unknown.').waitFor({ timeout: 60_000 });
  await button(list, 'It survives a restart').click();
  await notice(page, 'was saved. 1 changed, 1 regressed, 1 failed.').waitFor();

  await api('rate', (await api('callTool', { tool: 'add' })).id, 'bad');
  await button(list, 'add never writes').waitFor();
  assert.equal(await button(list, 'shop touches no real data').count(), 0);
});

test("an agent's rerun that is accepted brings its noise along, though no control run can follow", async (t) => {
  const { root, page, api, measured, edit, read } = await openLocking(t);
  const { id } = await api('callTool', { tool: 'trace' });
  await api('rate', id, 'bad');
  await measured(id);
  await eventually(() => assert.ok(read('.vscode/inspector-records.json').includes(id)));
  await page.getByRole('tab', { name: /^Flagged/ }).click();
  const list = page.locator('mcp-flagged');
  edit('Items: 1', 'Items: 2');
  await notice(page, 'was saved. 1 changed, 1 holds.').waitFor({ timeout: 60_000 });
  const { runId } = await api('getRecord', id);
  const agent = await connectAgent(t, root);
  await askAgent(agent, 'rerun_record', { id });
  await askAgent(agent, 'propose_fix', { id, note: 'Fixed' });
  await eventually(async () => assert.notEqual((await api('getRecord', id)).runId, runId));
  await button(list, 'Accept').click();
  await list.getByText('Nothing is flagged.').waitFor();
  edit('Items: 2', 'Items: 2');
  await notice(page, 'was saved. 2 hold.').waitFor({ timeout: 60_000 });
});
