import type { ReadTransaction, Schema } from './schema.js';

type Name = 'bodies' | 'reviews' | 'deletions' | 'synced' | 'displaced';

/** Fewer rows than this are asked for one by one. */
const MANY = 8;

/** The rows with these ids, and perhaps others, by id. If their keys are close together, one range read gets them all. */
export async function rowsOf<Store extends Name>(
  tx: ReadTransaction,
  name: Store,
  ids: string[],
): Promise<Map<string, Schema[Store]['value']>> {
  const store = tx.objectStore(name as Name);
  const sorted = ids.toSorted();
  const range = ids.length >= MANY && IDBKeyRange.bound(sorted[0], sorted.at(-1));
  const isCompact = range && (await store.getAllKeys(range, ids.length + 1)).length <= ids.length;
  const rows = await (isCompact ? store.getAll(range) : Promise.all(sorted.map((id) => store.get(id))));
  return new Map(rows.flatMap((row) => (row ? [[row.id, row as Schema[Store]['value']]] : [])));
}
