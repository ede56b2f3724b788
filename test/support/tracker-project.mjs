import assert from 'node:assert/strict';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inRepo, tempFolder } from './cli.mjs';

/** The tracker's planted bugs: a call that shows each, the one path of its data that the fix changes, and the edit. */
export const BUGS = {
  pagination: {
    tool: 'list_issues',
    input: {},
    path: '$.nextCursor',
    wrong: 'start + limit + 1;',
    right: 'start + limit;',
  },
  search: {
    tool: 'search_issues',
    input: { query: 'safari' },
    path: '$.count',
    wrong: 'count: hits.filter(({ title }) => title.includes(query)).length',
    right: 'count: hits.length',
  },
  stats: { tool: 'get_stats', input: {}, path: '$.open', wrong: "status !== 'done'", right: "status !== 'closed'" },
  dueDate: {
    tool: 'get_due_date',
    input: { id: 1, days: 14 },
    path: '$.dueAt',
    wrong: '(input.days - 1) * DAY',
    right: 'input.days * DAY',
  },
};

/**
 * A temporary project with the tracker as `server.mjs`, which `.vscode/mcp.json` calls "tracker". It keeps its state in
 * `data/`, or with `isolated` in each run's own folder.
 */
export function trackerProject({ isolated = false, files = {} } = {}) {
  const env = isolated ? { TRACKER_DIR: '${env:MCP_INSPECTOR_RUN_DIR}' } : undefined;
  const tracker = { command: process.execPath, args: ['${workspaceFolder}/server.mjs'], env };
  const root = tempFolder({
    'server.mjs': readFileSync(inRepo('test/support/servers/tracker.mjs')),
    '.vscode/mcp.json': JSON.stringify({ servers: { tracker } }),
    ...files,
  });
  symlinkSync(inRepo('node_modules'), join(root, 'node_modules'), 'junction');
  const server = join(root, 'server.mjs');
  const edit = (from, to) => {
    const parts = readFileSync(server, 'utf8').split(from);
    assert.equal(parts.length, 2, `The tracker must hold "${from}" once`);
    writeFileSync(server, parts.join(to));
  };
  return {
    root,
    server,
    edit,
    fix: (bug) => edit(BUGS[bug].wrong, BUGS[bug].right),
    replant: (bug) => edit(BUGS[bug].right, BUGS[bug].wrong),
  };
}
