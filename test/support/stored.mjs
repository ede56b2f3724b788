// Looks at a store from outside, in the browser.
import { openDB } from 'idb';

/** A connection of the test's own to an inspector's database. Close it. */
export const openRaw = ({ core }, version) => openDB(`mcp-inspector:${core.storeName}`, version);

/** Everything in an inspector's database, by object store. */
export async function dump(inspector) {
  await inspector.core.store.sessions();
  const db = await openRaw(inspector);
  const tx = db.transaction([...db.objectStoreNames]);
  const entries = await Promise.all(
    [...db.objectStoreNames].map(async (name) => [name, await tx.objectStore(name).getAll()]),
  );
  const unrated = await tx.objectStore('meta').get('unrated');
  db.close();
  return { ...Object.fromEntries(entries), unrated };
}

const START = Date.parse('2026-03-01T09:00:00Z');

/** An entry for `importCalls`. A higher `n` is a second later. */
export function entry(n, more = {}) {
  return {
    id: `c${n}`,
    sessionId: 'session',
    clientName: 'agent',
    server: 's',
    toolName: 'sum',
    input: { a: n },
    result: { content: [{ type: 'text', text: `answer ${n}` }] },
    startedAt: new Date(START + n * 1000).toISOString(),
    durationMs: 5,
    ...more,
  };
}

export const entries = (count, more = () => ({})) => Array.from({ length: count }, (_, n) => entry(n, more(n)));

let currentTest;
beforeEach(function () {
  currentTest = this.currentTest;
});

/** A real, empty folder in the browser's private file system. WebKitGTK has none, so there the test is skipped. */
export async function newFolder() {
  if (!navigator.storage) currentTest.skip();
  return (await navigator.storage.getDirectory()).getDirectoryHandle(`project-${crypto.randomUUID()}`, {
    create: true,
  });
}
