import { mkdir, readFile } from 'node:fs/promises';

async function connect(url, folder) {
  if (url) {
    const { Pool } = await import('pg');
    const pool = new Pool({ connectionString: url });
    pool.on('error', (error) => console.error(`Lost an idle database connection: ${error.message}`));
    return { query: (sql, values) => pool.query(sql, values), exec: (sql) => pool.query(sql), close: () => pool.end() };
  }
  await mkdir(folder, { recursive: true });
  const { PGlite } = await import('@electric-sql/pglite');
  const { pg_trgm } = await import('@electric-sql/pglite/contrib/pg_trgm');
  return PGlite.create({ dataDir: folder, extensions: { pg_trgm } });
}

/** The PostgreSQL at `url`, or else PGlite in `folder`. If it has no tables of ours, they are made with this many calls. */
export async function openDatabase({ url, folder, calls = url ? 1_000_000 : 5000 }) {
  if (!Number.isInteger(calls) || calls < 0) throw new Error('CALLS must be a whole number, 0 or more.');
  const db = await connect(url, folder);
  const { rows } = await db.query(`select to_regclass('gateway.calls') is not null as exists`);
  if (rows[0].exists) return db;
  console.error(`Making ${calls.toLocaleString('en')} calls…`);
  await db.exec(`set gateway.size = ${calls}; ${await readFile(new URL('schema.sql', import.meta.url), 'utf8')}`);
  await db.exec('vacuum analyze gateway.calls');
  return db;
}
