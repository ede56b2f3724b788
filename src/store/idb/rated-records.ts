import { recordIdOf } from '../../model/calls/call.js';
import { priorities } from '../../model/records/ranking.js';
import type { RecordSummary } from '../../model/types.js';
import { compare } from '../../util/compare.js';
import { hiddenIds, isPresent, summariesOf, summaryOf } from './records.js';
import type { Reading } from './schema.js';

export async function allFlagged(tx: Reading): Promise<RecordSummary[]> {
  const [reviews, hidden] = await Promise.all([tx.objectStore('reviews').getAll(), hiddenIds(tx)]);
  const flagged = reviews.filter(({ id, rating }) => rating === 'bad' && !hidden.has(id));
  const priority = priorities(flagged);
  flagged.sort((a, b) => compare(priority.get(a.id), priority.get(b.id)) || a.createdAt - b.createdAt);
  return (await Promise.all(flagged.map(({ id }) => summaryOf(tx, id)))).filter(isPresent);
}

export async function rerunArchived(tx: Reading): Promise<RecordSummary[]> {
  const reruns = await tx.objectStore('calls').index('rerunOf').getAll();
  const ids = [...new Set(reruns.map(recordIdOf))];
  const reviews = await Promise.all(ids.map((id) => tx.objectStore('reviews').get(id)));
  return summariesOf(
    tx,
    ids.filter((_, at) => reviews[at]?.rating === 'good'),
  );
}
