import { judgedByTime, byStart } from '../../model/records/judged.js';
import type { Review } from '../../model/types.js';
import type { Upgrade, Upgrading } from './upgrade.js';

/** Reviews per read, which keeps each task short. */
const BATCH = 200;

async function nameJudgedCall(tx: Upgrading, review: Review): Promise<void> {
  const calls = tx.objectStore('calls');
  const reruns = await calls.index('rerunOf').getAll(review.id);
  const first = reruns.length ? await calls.get(review.id) : undefined;
  const judged = first && judgedByTime([first, ...reruns.sort(byStart)], review.changedAt.rating);
  if (judged?.rerunOf) await tx.objectStore('reviews').put({ ...review, judgedId: judged.id });
}

/** It visits rated records only, so its time does not grow with the number of calls. */
export const toVersion2: Upgrade = async (db, tx) => {
  db.createObjectStore('definitions', { keyPath: 'hash' });
  db.createObjectStore('definitionUses');
  db.createObjectStore('digests', { keyPath: 'stretch' });
  db.createObjectStore('signatures', { keyPath: 'stretch' });
  db.createObjectStore('unsent', { keyPath: ['id', 'part'] });
  db.createObjectStore('synced', { keyPath: 'id' });
  db.createObjectStore('displaced', { keyPath: 'id' });
  // It may have written some of what it holds. Its first sync works out what.
  if (await tx.objectStore('meta').getKey('project')) await tx.objectStore('meta').put({}, 'synced');

  let range: IDBKeyRange | undefined;
  do {
    const reviews = await tx.objectStore('reviews').getAll(range, BATCH);
    await Promise.all(reviews.filter(({ rating }) => rating).map((review) => nameJudgedCall(tx, review)));
    const last = reviews[BATCH - 1];
    range = last && IDBKeyRange.lowerBound(last.id, true);
  } while (range);
};
