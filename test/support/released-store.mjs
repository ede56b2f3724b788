import { openDB } from 'idb';

/**
 * Puts back the database and the `localStorage` that a release left, under the name `store`, and returns the fixture.
 * JSON has no Map, so the fixture writes one as `{ "$map": entries }`.
 */
export async function restoreStore(text, store) {
  const saved = JSON.parse(text, (_key, value) => (value?.$map ? new Map(value.$map) : value));
  const name = `mcp-inspector:${store}`;
  const db = await openDB(name, saved.version, {
    upgrade(created) {
      for (const [storeName, { keyPath, indexes, entries }] of Object.entries(saved.stores)) {
        const rows = created.createObjectStore(storeName, { keyPath });
        for (const index of Object.entries(indexes)) rows.createIndex(...index);
        for (const [key, value] of entries) rows.put(value, keyPath ? undefined : key);
      }
    },
  });
  db.close();
  for (const [key, value] of Object.entries(saved.localStorage)) {
    localStorage.setItem(key.replace(saved.name, name), value);
  }
  return saved;
}
