import assert from 'node:assert/strict';
import { test } from 'node:test';
import { askAgent, connectAgent, eventually, runCli, startOpen } from '../support/cli.mjs';
import { lockingProject } from '../support/locking-project.mjs';
import { newProfile, visit } from '../support/page.mjs';

for (const [when, env] of [
  ['as it starts', {}],
  ['as it starts, and exits without a word', { SILENT: '1' }],
  ['when it is first called', { LAZY: '1' }],
]) {
  test(`open, agent and test take turns at a server that locks its database ${when}`, async (t) => {
    const { root, read, write, journal } = lockingProject(env);
    const page = await visit(await newProfile(t), (await startOpen(t, root, ['--watch'])).url);
    const api = (method, ...args) =>
      page.evaluate(([name, rest]) => document.querySelector('mcp-inspector').inspector[name](...rest), [method, args]);
    await eventually(() => api('listTools', 'shop'));
    const { id } = await api('callTool', { tool: 'total' });
    await api('rate', id, 'good');
    // The control runs evict nobody, and use the page's process.
    await eventually(
      () => assert.ok(JSON.parse(read(`.mcp-inspector/evidence/${id}.json`)).calls[id].controls),
      60_000,
    );
    assert.equal(new Set(journal()).size, 1);

    const agent = await connectAgent(t, root);
    assert.equal((await askAgent(agent, 'call_tool', { tool: 'total' })).output, 'Total: 1');
    await page.getByText('shop allows one process at a time, and was stopped for another').waitFor();
    const { code, stdout } = await runCli(['test'], { cwd: root });
    assert.equal(code, 0, stdout);
    assert.match((await askAgent(agent, 'call_tool', { tool: 'total' })).note, /What it kept in memory is lost/);

    write('server.mjs', read('server.mjs').replace('Total: 1', 'Total: 2'));
    await page.getByRole('tab', { name: /^Flagged/ }).click();
    await page.getByText('server.mjs was saved. 1 regressed, 1 failed.').last().waitFor({ timeout: 60_000 });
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
