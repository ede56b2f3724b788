import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { flagPagination, RECORDS_FILE } from '../../support/agent-fix.mjs';
import { askAgent, connectAgent, runCli } from '../../support/cli.mjs';
import { trackerProject } from '../../support/tracker-project.mjs';

test('a mistake is a tool error that says what there is, and the agent changes no record', async (t) => {
  const project = trackerProject({ files: { '.mcp-inspector/.gitignore': '*.bak\n' } });
  const { root } = project;
  await flagPagination(project);
  const recordsText = readFileSync(join(root, RECORDS_FILE), 'utf8');
  const agent = await connectAgent(t, root);
  const [{ id, truncated }] = (await askAgent(agent, 'inspector_records')).records;
  assert.equal(truncated, true);
  assert.match(agent.getInstructions(), /rerun_record.*propose_fix/s);
  for (const [tool, input, message] of [
    ['inspector_records', { id: 'nope' }, `The records are: ${id} \\(list_issues\\)`],
    ['inspector_records', { id, select: '$.next' }, 'its keys are: issues, total, nextCursor'],
    ['rerun_record', { id: 'nope' }, 'There is no record "nope"'],
    ['propose_fix', { id: '../nope', note: 'x' }, 'There is no record'],
    ['propose_fix', { id, note: 'x', testId: 'nope' }, 'Test not found: nope'],
    ['call_tool', { tool: 'get_isue' }, 'Did you mean "get_issue"'],
    ['call_tool', { tool: 'get_stats', server: 'other' }, 'The servers are: "tracker"'],
    ['call_tool', { tool: 'get_stats', select: 'open' }, 'must start with \\$'],
    ['call_tool', { tool: 'delete_issue', input: { id: 1 } }, '"delete_issue" on "tracker" may be destructive'],
  ]) {
    await assert.rejects(askAgent(agent, tool, input), { message: new RegExp(message) });
  }
  assert.equal(existsSync(join(root, '.mcp-inspector/traffic')), false);

  const failed = await askAgent(agent, 'call_tool', { tool: 'export_issues', select: '$.url' });
  assert.deepEqual([failed.status, failed.output], ['failed', 'Internal error']);
  assert.match(failed.logs, /server\.mjs/);

  await askAgent(agent, 'propose_fix', { id, note: 'Done' });
  const [selected] = (await askAgent(agent, 'inspector_records', { id, select: '$.nextCursor' })).records;
  assert.deepEqual([selected.output, selected.proposal.note, selected.rating], ['"501"', 'Done', 'bad']);
  assert.equal(readFileSync(join(root, RECORDS_FILE), 'utf8'), recordsText);
  const git = (...args) => execFileSync('git', args, { cwd: root, encoding: 'utf8' });
  git('init', '--quiet');
  assert.equal(git('status', '--porcelain', '-uall', '.mcp-inspector'), '?? .mcp-inspector/.gitignore\n');

  // The configs were read at launch, and a server that no longer starts says why.
  writeFileSync(join(root, '.vscode/mcp.json'), '{"servers":{"tracker":{"command":"no-such-program"}}}');
  project.edit('start + limit + 1;', 'start + ;');
  await assert.rejects(askAgent(agent, 'rerun_record', { id }), /SyntaxError/);
});

test('a record or a test of an unknown server runs on the one with its tool, and says so', async (t) => {
  const { root } = trackerProject();
  const record = { server: 'renamed', input: '{"id":1}', output: [], rating: 'bad', createdAt: '2026-01-05' };
  const records = {
    get_issue: [{ ...record, id: 'a' }],
    close_issue: [{ ...record, id: 'b', annotations: { destructiveHint: true } }],
  };
  writeFileSync(join(root, RECORDS_FILE), JSON.stringify({ version: 1, records }));
  const agent = await connectAgent(t, root);
  const { change, note, output } = await askAgent(agent, 'rerun_record', { id: 'a', select: '$.id' });
  assert.deepEqual([change, output], ['changed', '1']);
  assert.match(note, /no server "renamed", so "tracker"/);
  await assert.rejects(askAgent(agent, 'rerun_record', { id: 'b' }), /does not stand in/);

  mkdirSync(join(root, '.mcp-inspector/tests'));
  const saved = { server: 'renamed', steps: [{ tool: 'get_stats' }] };
  writeFileSync(join(root, '.mcp-inspector/tests/stats.json'), JSON.stringify(saved));
  const { code, stdout } = await runCli(['test'], { cwd: root });
  assert.equal(code, 0, stdout);
  assert.match(stdout, /no server "renamed", so "tracker"/);
  const typed = await askAgent(agent, 'run_test', { testId: 'stats', server: 'typo' });
  assert.match(`${typed.status}: ${typed.message}`, /^error: There is no server "typo"/);
});
