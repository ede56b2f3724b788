import { reviewOf, reviewPart } from '../../model/records/record.js';
import { mergeReview } from '../../model/records/review.js';
import type { InspectorRecord } from '../../model/types.js';
import type { RecordsFile } from './format.js';

function mergeRecord(ours: InspectorRecord, theirs: InspectorRecord): InspectorRecord {
  const review = mergeReview(reviewOf(ours), reviewOf(theirs));
  const latest = (theirs.lastRunAt ?? '') > (ours.lastRunAt ?? '') ? theirs : ours;
  const { judged } = Date.parse(theirs.changedAt.rating) === review.changedAt.rating ? theirs : ours;
  return { ...latest, judged, ...reviewPart(review, 0) };
}

/** Every record of either side. Where both changed one field, the newer change wins. */
export function mergeBothSides(ours: RecordsFile, theirs: RecordsFile): RecordsFile {
  const deleted = new Map([...ours.deleted, ...theirs.deleted]);
  const unrated = new Map([...ours.unrated, ...theirs.unrated]);
  const byId = new Map(ours.records.map((record) => [record.id, record]));
  for (const record of theirs.records) {
    const other = byId.get(record.id);
    byId.set(record.id, other ? mergeRecord(other, record) : record);
  }
  const records = [...byId.values()].filter(
    ({ id, changedAt }) => !deleted.has(id) && Date.parse(changedAt.rating) >= (unrated.get(id) ?? 0),
  );
  for (const { id } of records) unrated.delete(id);
  const ignored = new Map(ours.ignored);
  for (const [tool, fields] of theirs.ignored) {
    ignored.set(tool, [...new Set([...(ignored.get(tool) ?? []), ...fields])].sort());
  }
  return { records, deleted, unrated, ignored, extras: { ...ours.extras, ...theirs.extras } };
}
