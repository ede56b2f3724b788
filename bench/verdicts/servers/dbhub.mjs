import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fromCondaForge, fromNpm } from '../install.mjs';
import { FAILS, read, write } from './calls.mjs';

const USERS = ['3f2b8c1e-5d47-4a90-b6e3-91c0d7a4f852', 'a81d64f0-2c9b-4e15-8f73-6b5e0c2d9a47'];
const hex = (bytes) => `lower(hex(randomblob(${bytes})))`;
const NEW_UUID = [4, 2, 2, 2, 6].map(hex).join(" || '-' || ");
const SCHEMA = `
  create table users (id text primary key, name text not null);
  create table orders (id text primary key default (${NEW_UUID}), user_id text references users, item text, total real,
    created_at text default current_timestamp);
  create table bins (n integer primary key, bales integer);
  insert into users values ('${USERS[0]}', 'Mill'), ('${USERS[1]}', 'Depot');
  insert into orders values
    ('0c9e5a72-61b8-4d3f-a5c4-e82f7b10d693', '${USERS[0]}', 'kettle', 24.5, '2024-03-11 10:00:00'),
    ('7d41f3b9-08ae-4c62-9b57-3a6c1e94f0d8', '${USERS[1]}', 'teapot', 18, '2024-03-12 11:30:00'),
    ('e5a2907c-b4d1-47f8-86e0-5f39c8a1b724', '${USERS[0]}', 'strainer', 3.25, '2024-03-14 16:45:00');
  insert into bins values (1, 40), (2, 17), (3, 88), (4, 5), (5, 63), (6, 29), (7, 71), (8, 12);`;
const CREATE = "new (require('node:sqlite').DatabaseSync)('shop.db').exec(process.argv[1])";

export function install({ cache }) {
  const node = join(fromCondaForge(cache, ['nodejs=24.16.0']), 'node');
  const script = join(fromNpm(cache, '@bytebase/dbhub', '2.1.0'), 'dist/index.js');
  const select = (sql, rest) => read('execute_sql', { sql }, rest);
  const change = (sql, rest) => write('execute_sql', { sql }, rest);
  const selects = [
    select('select * from orders order by created_at'),
    select('select * from bins order by random()'),
    select("select count(*) as orders, datetime('now') as as_of, date('2024-03-14') as latest from orders"),
    select('select * from invoices', FAILS),
  ];
  return {
    entry: ({ run }) => ({ command: [node, script, '--transport', 'stdio', '--dsn', `sqlite:///${run}/shop.db`] }),
    writeFixture: (cwd) => execFileSync(node, ['-e', CREATE, SCHEMA], { cwd, stdio: 'pipe' }),
    isScratch: true,
    readOnly: selects.map(({ tool, input }) => ({ tool, input })),
    bugsPerCall: 7,
    calls: [
      ...selects,
      read('search_objects', { object_type: 'table', detail_level: 'summary' }),
      change(`insert into orders (user_id, item, total) values ('${USERS[1]}', 'cup', 6.5) returning *`),
      change("update orders set total = total + 1 where item <> 'teapot' returning id, user_id, total"),
      change(`insert into users values ('${USERS[0]}', 'Wharf')`, FAILS),
    ],
  };
}
