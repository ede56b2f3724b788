import { ignoredNow, NOTHING_IGNORED } from '../../../model/compare/ignored.js';
import type { SyncStore } from '../../sync/sync-store.js';
import type { Database } from '../database.js';
import type { Ledger } from '../ledger.js';
import { metaOf } from '../records.js';
import { applyFile } from './apply-file.js';
import { applyPrivate } from './apply-private.js';
import { discardDisplaced, listDisplaced, writeBack, writeBackRecord } from './displaced.js';
import { mergeFile } from './merge-file.js';
import { acknowledge, allAsUnsent, outgoing } from './unsent.js';

async function startOver(ledger: Ledger): Promise<void> {
  const { tx } = ledger;
  for (const row of await tx.objectStore('displaced').getAll()) {
    const [synced, deletion] = await Promise.all([
      tx.objectStore('synced').get(row.id),
      tx.objectStore('deletions').getKey(row.id),
    ]);
    if (!synced?.isInFile && !deletion) await writeBackRecord(ledger, row);
  }
  await ledger.clearAll('synced');
  await Promise.all((await allAsUnsent(tx)).map(({ id, part }) => ledger.markUnsent(id, part)));
  const [state = NOTHING_IGNORED, synced] = await Promise.all([metaOf(tx, 'ignored'), metaOf(tx, 'synced')]);
  const unsent = [...ignoredNow(state)].flatMap(([toolName, fields]) =>
    fields.map((field) => ({ toolName, field, isIgnored: true })),
  );
  await ledger.putMeta('ignored', { inFile: new Map(), unsent: [...(synced?.displacedIgnored ?? []), ...unsent] });
  // No file has this version, so the next sync applies the file.
  await ledger.putMeta('synced', { version: 'none yet' });
}

export const syncStoreOf = (db: Database): SyncStore => ({
  state: () =>
    db.read(async (tx) => {
      const [file, ignored, keys] = await Promise.all([
        metaOf(tx, 'synced'),
        metaOf(tx, 'ignored'),
        tx.objectStore('unsent').getAllKeys(null, 1),
      ]);
      return { file, hasUnsent: keys.length > 0 || Boolean(ignored?.unsent.length) };
    }),
  applyFile: (file) => db.write((ledger) => applyFile(ledger, file)),
  applyPrivate: (record) => db.write((ledger) => applyPrivate(ledger, record)),
  outgoing: (findInFile) => db.read(async (tx) => outgoing(tx, await tx.objectStore('unsent').getAll(), findInFile)),
  acknowledge: (sent) => db.write((ledger) => acknowledge(ledger, sent)),
  resend: (unsent) =>
    db.write(async (ledger) => void (await Promise.all(unsent.map(({ id, part }) => ledger.markUnsent(id, part))))),
  startOver: () => db.write(startOver),
  everything: () => db.read(async (tx) => outgoing(tx, await allAsUnsent(tx), () => undefined)),
  merge: (file) => db.write((ledger) => mergeFile(ledger, file)),
  displaced: () => db.read(listDisplaced),
  writeBack: (id) => db.write((ledger) => writeBack(ledger, id)),
  discardDisplaced: () => db.write(discardDisplaced),
});
