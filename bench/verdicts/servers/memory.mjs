import { join } from 'node:path';
import { fromNpm } from '../install.mjs';
import { writeFiles } from '../project.mjs';
import { FAILS, read, write } from './calls.mjs';

const entity = (name, entityType, ...observations) => ({ name, entityType, observations });
const relation = (from, relationType, to) => ({ from, to, relationType });

// Ids and times that look like noise, and are data.
const ENTITIES = [
  entity('Mill', 'site', 'Opened 2019-04-01T08:00:00Z', 'Has 12 looms', 'Key 3f2b8c1e-5d47-4a90-b6e3-91c0d7a4f852'),
  entity('Depot', 'site', 'Holds 340 bales', 'Key a81d64f0-2c9b-4e15-8f73-6b5e0c2d9a47', 'Gate timeout: 30s'),
  entity('Loom 7', 'machine', 'Serviced 2024-11-05', 'Firmware 9c4e1ab', 'Runs at 0.85 load'),
  entity('Order 118', 'order', 'Due 2031-03-01T09:00:00Z', 'For 25 bales'),
];
const RELATIONS = [
  relation('Loom 7', 'stands in', 'Mill'),
  relation('Mill', 'ships to', 'Depot'),
  relation('Order 118', 'leaves from', 'Depot'),
];
const LINES = [
  ...ENTITIES.map((fields) => ({ type: 'entity', ...fields })),
  ...RELATIONS.map((fields) => ({ type: 'relation', ...fields })),
];

export function install({ cache, version = '2026.8.31' }) {
  const script = join(fromNpm(cache, '@modelcontextprotocol/server-memory', version), 'dist/index.js');
  return {
    entry: ({ run }) => ({ command: [process.execPath, script], env: { MEMORY_FILE_PATH: `${run}/memory.jsonl` } }),
    writeFixture: (folder) =>
      writeFiles(folder, { 'memory.jsonl': LINES.map((line) => JSON.stringify(line)).join('\n') }),
    isScratch: true,
    bugsPerCall: 10,
    calls: [
      read('read_graph'),
      read('search_nodes', { query: 'site' }),
      read('search_nodes', { query: 'bales' }),
      read('open_nodes', { names: ['Mill', 'Loom 7'] }),
      read('open_nodes', { names: ['Order 118'] }),
      read('open_nodes', { names: 7 }, FAILS),
      write('create_entities', { entities: [entity('Loom 8', 'machine', 'Bought 2025-02-10', 'Cost 4200')] }),
      write('create_relations', {
        relations: [relation('Depot', 'returns to', 'Mill'), relation('Mill', 'owns', 'Loom 7')],
      }),
      write('add_observations', { observations: [{ entityName: 'Depot', contents: ['Has 2 docks', 'Closes at 18'] }] }),
      write('add_observations', { observations: [{ entityName: 'Wharf 4', contents: ['Floods'] }] }, FAILS),
      write('delete_entities', { entityNames: ['Order 118'] }),
    ],
  };
}
