// Runs in the browser. It imports nothing, so that Playwright can send it to a page.

/**
 * Makes the database that the first release would hold: `layout` is the version 1 fixture, and its rows come too.
 * `records` more are added, a second apart. Every 25th was rerun, marked Good, and rerun again.
 */
export async function fillVersion1({ store, layout, records = 0 }) {
  const settled = (target, event) =>
    new Promise((resolve, reject) => Object.assign(target, { [event]: resolve, onerror: () => reject(target.error) }));
  const opening = indexedDB.open(`mcp-inspector:${store}`, 1);
  opening.onupgradeneeded = () => {
    for (const [name, { keyPath, indexes, entries }] of Object.entries(layout)) {
      const rows = opening.result.createObjectStore(name, { keyPath });
      for (const index of Object.entries(indexes)) rows.createIndex(...index);
      for (const [key, value] of entries) rows.put(value, keyPath ? undefined : key);
    }
  };
  await settled(opening, 'onsuccess');
  const db = opening.result;
  for (let from = 0; from < records; from += 5000) {
    const tx = db.transaction([...db.objectStoreNames], 'readwrite');
    for (let n = from; n < Math.min(from + 5000, records); n++) {
      const id = `c${String(n).padStart(6, '0')}`;
      const createdAt = Date.UTC(2027, 0, 1) + n * 1000;
      const isRated = n % 25 === 0;
      for (const [index, callId] of (isRated ? [id, `${id}-judged`, `${id}-latest`] : [id]).entries()) {
        const [input, startedAt] = [`{"message":"call-${n}-"}`, createdAt + index * 200];
        const result = `{"content":[{"type":"text","text":"${callId} ${'An ordinary result. '.repeat(25)}"}]}`;
        tx.objectStore('bodies').put({ id: callId, input, result });
        tx.objectStore('calls').put({
          ...{ id: callId, rerunOf: index ? id : undefined, server: 's', toolName: 'sum', status: 'completed' },
          ...{ startedAt, order: -startedAt, durationMs: 5, tokens: 1, size: input.length + result.length },
          ...{ inputPreview: input, outputPreview: callId },
        });
      }
      const changedAt = { rating: createdAt + 300, comment: 0, rank: 0 };
      const review = { id, server: 's', toolName: 'sum', createdAt, rating: 'good', comment: '', rank: 'f999999' };
      if (isRated) tx.objectStore('reviews').put({ ...review, changedAt });
    }
    await settled(tx, 'oncomplete');
  }
  db.close();
}
