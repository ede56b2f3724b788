import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import assert from 'node:assert/strict';
import { eventually, inRepo, tempFolder } from './cli.mjs';
import { isRunning } from './processes.mjs';

export const SAVING = inRepo('test/support/servers/saving.mjs');

/** A project with servers/saving.mjs as its server "saving". `entry` says how that is started. */
export function savingProject(entry = {}, files = {}) {
  const saving = { command: process.execPath, args: [SAVING], ...entry };
  const root = tempFolder({
    'state.txt': '0',
    'journal.txt': '',
    '.vscode/mcp.json': JSON.stringify({ servers: { saving } }),
    ...files,
  });
  const read = (name) => readFileSync(join(root, name), 'utf8');
  const journal = () => read('journal.txt').split('\n').slice(0, -1);
  return {
    root,
    config: { name: 'saving', cwd: root, ...saving },
    journal,
    notes: (line) => eventually(() => assert.ok(journal().includes(line), `Only: ${journal()}`)),
    /** What the latest run has left. */
    remains() {
      const { pid, folder } = JSON.parse(read('run.json'));
      return { state: read('state.txt'), isRunning: isRunning(pid), hasRunFolder: existsSync(folder) };
    },
  };
}

/** What is left when each of so many runs has had its time. */
export const savedAfter = (runs) => ({ state: String(runs), isRunning: false, hasRunFolder: false });
