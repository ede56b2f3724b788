import { join } from 'node:path';
import { fromNpm } from '../install.mjs';
import { writeFiles } from '../project.mjs';
import { FAILS, read, write } from './calls.mjs';

const FIXTURE = {
  'notes/plan.md': '# Plan\n\n- Order 40 bales by 2031-03-01\n- Service loom 7\n- Repaint the depot\n',
  'notes/done.md': '# Done\n\n- Shipped order 117\n- Paid invoice 2045\n',
  'logs/mill.log': [
    '2024-11-05T08:00:01.120Z start build 9c4e1ab',
    '2024-11-05T08:00:04.870Z request req_7cd0bb31 took 2750 ms',
    '2024-11-05T08:03:10.004Z request req_19af02e4 took 4100 ms',
    '2024-11-05T08:09:55.431Z stop',
  ].join('\n'),
  'owners.json': {
    owners: [
      { id: '3f2b8c1e-5d47-4a90-b6e3-91c0d7a4f852', site: 'Mill', share: 0.6, active: true },
      { id: 'a81d64f0-2c9b-4e15-8f73-6b5e0c2d9a47', site: 'Depot', share: 0.4, active: false },
    ],
  },
};

export function install({ cache }) {
  const script = join(fromNpm(cache, '@modelcontextprotocol/server-filesystem', '2026.8.31'), 'dist/index.js');
  const edit = (oldText, newText) => ({ path: 'notes/plan.md', edits: [{ oldText, newText }] });
  return {
    entry: ({ project, run }) => ({ command: [process.execPath, script, run, `${project}/handbook`] }),
    files: { 'handbook/safety.md': 'Stop the loom before you open it.\n' },
    writeFixture: (folder) => writeFiles(folder, FIXTURE),
    isScratch: true,
    asksForRoots: true,
    bugsPerCall: 11,
    calls: [
      read('list_allowed_directories'),
      read('list_directory_with_sizes', { path: 'notes' }),
      read('directory_tree', { path: '.' }),
      read('read_text_file', { path: 'logs/mill.log' }),
      read('read_text_file', { path: 'owners.json' }),
      read('read_text_file', { path: 'notes/missing.md' }, FAILS),
      read('read_multiple_files', { paths: ['notes/plan.md', 'notes/gone.md', 'notes/done.md'] }),
      read('search_files', { path: '.', pattern: '**/*.md' }),
      read('get_file_info', { path: 'notes/plan.md' }),
      read('get_file_info', { path: 'logs' }),
      write('write_file', { path: 'notes/week-12.md', content: 'Nothing yet.\n' }),
      write('edit_file', edit('40 bales', '45 bales')),
      write('edit_file', edit('Sell loom 9', 'Keep loom 9'), FAILS),
      write('create_directory', { path: 'archive/2024' }),
      write('move_file', { source: 'notes/done.md', destination: 'logs/done-1.md' }),
      write('move_file', { source: 'notes/lost.md', destination: 'logs/lost.md' }, FAILS),
    ],
  };
}
