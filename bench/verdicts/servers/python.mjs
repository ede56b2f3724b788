import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromCondaForge } from '../install.mjs';
import { FAILS, read, write } from './calls.mjs';

export const installPython = (cache) =>
  join(fromCondaForge(cache, ['python=3.12', 'mcp=1.28.1', 'mcp-server-fetch=2025.4.7']), 'python');

export function install({ cache }) {
  const python = installPython(cache);
  const reads = ['queue_report', 'search', 'list_labels', 'total_hours', 'get_ticket'];
  return {
    entry: ({ run }) => ({ command: [python, 'desk.py', run] }),
    files: { 'desk.py': readFileSync(join(import.meta.dirname, 'desk.py'), 'utf8') },
    isScratch: true,
    readOnly: reads.map((tool) => ({ tool })),
    bugsPerCall: 9,
    calls: [
      read('queue_report'),
      read('search', { query: 'jams' }),
      read('list_labels'),
      read('total_hours'),
      read('get_ticket', { number: 2 }),
      read('get_ticket', { number: 40 }, FAILS),
      write('open_ticket', { title: 'Gate is stuck' }),
      write('issue_pass', { days: 1 }),
      write('export_tickets', {}),
      read('get_ticket', { number: 4 }, { setup: [write('open_ticket', { title: 'Lamp flickers' })] }),
    ],
  };
}
