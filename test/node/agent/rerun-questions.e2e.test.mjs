import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { RECORDS_FILE } from '../../support/agent-fix.mjs';
import { askAgent, connectAgent } from '../../support/cli.mjs';
import { trackerProject } from '../../support/tracker-project.mjs';
import { logFiles } from '../../support/traffic-logs.mjs';

test("a rerun gets its record's roots, and has no verdict where it cannot be answered as the record was", async (t) => {
  const { root } = trackerProject();
  const roots = [pathToFileURL(root).href];
  const data = { count: 1, workspaces: roots };
  const output = [{ type: 'text', text: JSON.stringify(data) }];
  const flag = {
    server: 'tracker',
    input: '{}',
    output,
    structuredContent: data,
    rating: 'bad',
    createdAt: '2026-01-05',
  };
  const records = {
    list_workspaces: [
      { ...flag, id: 'shared', roots },
      { ...flag, id: 'refused', roots: null },
      { ...flag, id: 'unknown' },
      { ...flag, id: 'elsewhere', roots: [`${roots[0]}/gone`] },
    ],
    delete_issue: [{ ...flag, id: 'asks', input: '{"id":1}' }],
  };
  writeFileSync(join(root, RECORDS_FILE), JSON.stringify({ version: 1, records }));
  const agent = await connectAgent(t, root, ['--allow-destructive']);
  const rerun = (id) => askAgent(agent, 'rerun_record', { id });
  const [shared, refused] = await Promise.all([
    rerun('shared'),
    rerun('refused'),
    assert.rejects(rerun('unknown'), /No verdict.*does not say which.*press Rerun.*"roots"/),
    assert.rejects(rerun('elsewhere'), /No verdict.*gone is not on this machine/),
    assert.rejects(rerun('asks'), /No verdict.*"Delete issue 1\?".*press Rerun.*"answers"/),
  ]);
  assert.deepEqual([shared.change, refused.status], ['same', 'failed']);

  const lines = logFiles(root).flatMap((file) => readFileSync(file, 'utf8').trim().split('\n'));
  const ended = lines.map((line) => JSON.parse(line)).filter(({ status }) => status && status !== 'running');
  assert.deepEqual(Object.fromEntries(ended.map((call) => [call.rerunOf, [call.status, call.roots]])), {
    shared: ['completed', roots],
    refused: ['failed', null],
    unknown: ['cancelled', undefined],
    elsewhere: ['cancelled', undefined],
    asks: ['cancelled', undefined],
  });
});
