import { marked } from 'marked';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { askAgent, connectAgent, startOpen } from '../support/cli.mjs';
import { DESK, DESK_TEST, deskProject } from '../support/desk-project.mjs';
import { button, newProfile, showView, violations, visit } from '../support/page.mjs';

const byTool = ({ stdout }) => Object.fromEntries(JSON.parse(stdout).tools.map((it) => [it.tool, it]));
const BASE = `"${process.execPath}" "${DESK}"`;

describe('cover', { concurrency: 2 }, () => {
  test('reports each kind of fault with its smallest input, and goes on', async () => {
    const project = deskProject({ env: { FAULTS: '1' } });
    const run = await project.run('cover', '--json');
    const tools = byTool(run);
    const found = (tool) => tools[tool].findings.map(({ kind, input }) => [kind, input]);
    assert.equal(run.code, 1);
    assert.deepEqual(found('page'), [['crash', { size: 101 }]]);
    assert.deepEqual(found('sort'), [['hang', { by: 'size' }]]);
    assert.deepEqual(found('count'), [['invalid-output', {}]]);
    assert.deepEqual(found('greet'), [
      ['accepts-invalid', {}],
      ['accepts-invalid', { name: 1 }],
    ]);
    assert.match(tools.outage.reason, /only gave errors.*database is down/);
    assert.deepEqual(found('close_ticket'), []);
    assert.match(tools.purge.reason, /read like errors.*not found/);
    assert.equal(tools.phone.reason, undefined);
    assert.deepEqual(found('slow'), [['crash', { a: '', b: '', c: '' }]]);
    assert.ok(tools.slow.untried > 0);
    const backups = project.calls().filter(({ name }) => name === 'backup');
    assert.ok(backups.length > 0);
    for (const { input } of backups)
      for (const path of [input.into, input.target]) assert.match(path, /mcp-inspector-run-/);
    const exports = project.calls().filter(({ name }) => name === 'export');
    assert.ok(exports.length > 0);
    for (const { input } of exports) assert.match(`${input.path} ${input.url}`, /mcp-inspector-run-\S* data:/);
    assert.ok(!readdirSync(join(project.root, '.mcp-inspector')).includes('tests'));
  });

  test('sends no write to a server that is not scratch, and quotes the entry', async () => {
    const project = deskProject({ isScratch: false });
    const { code, stdout, stderr } = await project.run('cover', '--write');
    assert.equal(code, 0);
    assert.match(stderr, /\[desk 2\/2\] Done\s*$/);
    assert.match(stdout, /2 of 4 tools with a test[^]*"scratch":\{"desk":\{\}\}/);
    assert.deepEqual([...new Set(project.calls().map(({ name }) => name))].sort(), ['get_ticket', 'list_tickets']);
  });

  test('writes tests that pass, catch a change and are written once', async (t) => {
    const project = deskProject();
    const agent = await connectAgent(t, project.root);
    assert.equal((await askAgent(agent, 'list_tools')).untested.length, 4);
    for (const isFirst of [true, false]) {
      const tools = Object.values(byTool(await project.run('cover', '--write', '--json')));
      assert.deepEqual(
        tools.map(({ tests, written }) => [tests > 0, Boolean(written)]),
        Array(4).fill([true, isFirst]),
      );
    }
    assert.equal((await askAgent(agent, 'list_tools')).untested, undefined);
    assert.match((await project.run('test')).stdout, /4 passed/);
    assert.match((await project.run('test', '--', process.execPath, DESK, 'next')).stdout, /2 passed, 2 failed/);
  });

  test("`test --name` leaves out another server's tests, unless this one has their tools", async () => {
    const entry = { command: process.execPath, args: [DESK] };
    const of = (tool) => ({ server: 'other', steps: [{ tool }] });
    const files = {
      '.mcp.json': { mcpServers: { desk: entry, other: entry } },
      '.mcp-inspector/tests/shared.json': of('list_tickets'),
      '.mcp-inspector/tests/foreign.json': of('staff'),
    };
    const { code, stdout } = await deskProject({ files }).run('test', '--name', 'desk');
    assert.match(stdout, /Left out 1 test of other servers[^]*1 test: 1 passed/);
    assert.equal(code, 0);
  });

  test('is a button in the Tests tab', async (t) => {
    const { root } = deskProject({ env: { LONG: '1' } });
    const page = await visit(await newProfile(t), (await startOpen(t, root)).url);
    await showView(page, 'Tests');
    await button(page, 'Cover desk').click();
    await page.getByText('Saved 5 proven tests, with 0 findings.').waitFor({ timeout: 90_000 });
    await page.getByText(/manual: .*so only/).waitFor();
    await page.getByText('5 of 5 tools with a test').waitFor();
    assert.deepEqual(await violations(page), []);
  });
});

describe('compare', { concurrency: 2 }, () => {
  const get = {
    steps: [
      { tool: 'list_tickets', as: 'list' },
      { tool: 'get_ticket', input: { ticketId: '${list.data.tickets[0].id}' } },
    ],
  };
  const files = { '.mcp-inspector/tests/desk.json': DESK_TEST, '.mcp-inspector/tests/get.json': get };

  test('finds no difference in a noisy version and itself', async () => {
    const { code, stdout } = await deskProject({ files }).run('compare', '--base', BASE, '--json');
    assert.deepEqual(
      [code, JSON.parse(stdout)],
      [0, { calls: 5, unknown: 0, differences: [], unsettled: [], uncalled: ['close_ticket'], findings: [] }],
    );
  });

  test('names what changed, in Markdown that a server cannot break out of', async () => {
    const project = deskProject({ files, args: ['next'] });
    const { code, stdout } = await project.run('compare', '--base', BASE, '--json', '--markdown', 'out/diff.md');
    const { differences, findings } = JSON.parse(stdout);
    assert.equal(code, 1);
    assert.deepEqual(
      differences.map(({ tool, path, count }) => [tool, path, count]),
      [
        ['prompt triage', '$.messages[*].content.text', 1],
        ['get_ticket', '$.note', 1],
      ],
    );
    assert.deepEqual(
      findings.map(({ level, tool }) => [level, tool]),
      [['breaking', 'resource desk://hours']],
    );
    const outside = marked
      .lexer(readFileSync(join(project.root, 'out/diff.md'), 'utf8'))
      .filter(({ type }) => type !== 'code');
    assert.doesNotMatch(outside.map(({ raw }) => raw).join(''), /@team|get_ticket/);
  });

  test('replays what an agent logged, counts the writes that it may not send, and shows no secret', async (t) => {
    const key = 'CANARY-7f3a9c1e5b';
    const project = deskProject({ isScratch: false, args: ['next'], env: { DESK_API_KEY: key } });
    const agent = await connectAgent(t, project.root, ['--allow-destructive']);
    const { output } = await askAgent(agent, 'call_tool', { tool: 'list_tickets' });
    await askAgent(agent, 'call_tool', {
      tool: 'get_ticket',
      input: { ticketId: JSON.parse(output).tickets[0].id, key },
    });
    await askAgent(agent, 'call_tool', { tool: 'open_ticket', input: { title: 'Lamp' } });
    await agent.close();
    const { stdout } = await project.run('compare', '--base', BASE);
    assert.match(stdout, /open_ticket\n +It may write, and the candidate is not scratch/);
    assert.ok(!stdout.includes(key));
    assert.equal(project.calls().filter(({ name }) => name === 'open_ticket').length, 1);
  });

  test('says so when there is nothing to compare, or the base does not start', async () => {
    const project = deskProject();
    assert.match((await project.run('compare', '--base', 'desk')).stdout, /No call was compared/);
    const { code, stderr } = await project.run(
      'compare',
      '--base',
      `"${process.execPath}" gone.js`,
      '--markdown',
      'x.md',
    );
    assert.equal(code, 1);
    assert.match(readFileSync(join(project.root, 'x.md'), 'utf8'), /did not finish/);
    assert.match(stderr, /The base did not start, so nothing was compared/);
  });
});
