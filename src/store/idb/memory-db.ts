import type { IDBPDatabase } from 'idb';
import { type Schema, type Transact, UPGRADES, type Writing } from './schema.js';

type Row = Record<string, IDBValidKey | undefined>;
type KeyPath = string | string[];
type Query = IDBKeyRange | IDBValidKey | null | undefined;

interface Table {
  rows: Map<string, Row>;
  indexes: Map<string, KeyPath>;
}

interface Entry {
  key: IDBValidKey;
  id: string;
  row: Row;
}

/** Comparing keys needs no permission, so it works where opening a database is denied. */
const compare = (a: IDBValidKey, b: IDBValidKey): number => indexedDB.cmp(a, b);

function keyOf(row: Row, path: KeyPath): IDBValidKey | undefined {
  if (typeof path === 'string') return row[path];
  return path.some((part) => row[part] === undefined) ? undefined : path.map((part) => row[part] as IDBValidKey);
}

/** The reading half of an object store or, given its key path, of an index. */
function reader({ rows }: Table, path?: KeyPath): object {
  const select = (query: Query, count?: number): Entry[] =>
    [...rows]
      .flatMap(([id, row]) => {
        const key = path ? keyOf(row, path) : id;
        if (key === undefined) return [];
        const matches = query instanceof IDBKeyRange ? query.includes(key) : !query || compare(key, query) === 0;
        return matches ? [{ key, id, row }] : [];
      })
      .sort((a, b) => compare(a.key, b.key) || compare(a.id, b.id))
      .slice(0, count);
  const cursor = (entries: Entry[], at: number): object | null => {
    const entry = entries[at];
    const next = (from?: IDBValidKey): number =>
      from ? entries.findIndex(({ key }) => compare(key, from) >= 0) : at + 1;
    return entry
      ? { key: entry.key, value: entry.row, continue: async (from?: IDBValidKey) => cursor(entries, next(from)) }
      : null;
  };
  const open = async (query: Query, direction?: string): Promise<object | null> =>
    cursor(direction === 'prev' ? select(query).reverse() : select(query), 0);
  return {
    getAll: async (query: Query, count?: number) => select(query, count).map(({ row }) => structuredClone(row)),
    getAllKeys: async (query: Query, count?: number) => select(query, count).map(({ id }) => id),
    count: async (query: Query) => select(query).length,
    openCursor: open,
    openKeyCursor: open,
  };
}

function objectStore(table: Table, undo: (() => void)[]): object {
  const { rows, indexes } = table;
  const set = (id: string, row: Row | undefined): void => void (row ? rows.set(id, row) : rows.delete(id));
  const change = async (id: string, row?: Row): Promise<void> => {
    const old = rows.get(id);
    undo.unshift(() => set(id, old));
    set(id, structuredClone(row));
  };
  return {
    ...reader(table),
    get: async (id: string) => structuredClone(rows.get(id)),
    getKey: async (id: string) => (rows.has(id) ? id : undefined),
    put: (row: Row, id = row.id as string) => change(id, row),
    delete: (id: string) => change(id),
    index: (name: string) => reader(table, indexes.get(name)),
  };
}

/**
 * The part of IndexedDB that the store uses, in memory, for a frame that is denied the real one.
 * Every query scans, so it suits a short visit.
 */
export function openMemoryDb(): Transact {
  const tables = new Map<string, Table>();
  const createObjectStore = (name: string): object => {
    const table: Table = { rows: new Map(), indexes: new Map() };
    tables.set(name, table);
    return { createIndex: (index: string, path: KeyPath) => table.indexes.set(index, path) };
  };
  for (const step of UPGRADES) step({ createObjectStore } as unknown as IDBPDatabase<Schema>);

  let queue: Promise<unknown> = Promise.resolve();
  return (_mode, work) => {
    const undo: (() => void)[] = [];
    const tx = { objectStore: (name: string) => objectStore(tables.get(name) as Table, undo) } as unknown as Writing;
    const result = Promise.allSettled([queue])
      // A task of its own, as a real transaction is, so that a run of them lets the page paint.
      .then(() => new Promise((resolve) => setTimeout(resolve)))
      .then(() => work(tx))
      .catch((error: unknown) => {
        for (const step of undo) step();
        throw error;
      });
    queue = result;
    return result;
  };
}
