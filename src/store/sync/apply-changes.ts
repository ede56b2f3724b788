import { type InspectorRecord, REVIEW_FIELDS } from '../../model/types.js';
import { prioritize, type RecordsDocument, withReview } from '../../project/records-file/document.js';
import type { Outgoing } from './sync-store.js';

const hasSameReview = (a: InspectorRecord, b: InspectorRecord): boolean =>
  REVIEW_FIELDS.every((field) => a[field] === b[field] && a.changedAt[field] === b.changedAt[field]);

/** Returns whether the map changed. */
function setMarker(markers: Map<string, number>, id: string, time: number | undefined): boolean {
  if (time === undefined) return markers.delete(id);
  return !markers.has(id) && Boolean(markers.set(id, time));
}

/** The file with these changes, or nothing if it has them all. Its `pieces` are still the old ones. */
export function applyChanges(file: RecordsDocument, { changes, ignored }: Outgoing): RecordsDocument | undefined {
  const [entries, deleted, unrated] = [new Map(file.entries), new Map(file.deleted), new Map(file.unrated)];
  const tools = new Set([...ignored.keys(), ...file.ignored.keys()]);
  let isChanged = [...tools].some((tool) => String(ignored.get(tool)) !== String(file.ignored.get(tool)));
  let isReordered = false;
  for (const change of changes) {
    const { id, record, hasNewCalls } = change;
    const old = entries.get(id);
    const markers = [setMarker(deleted, id, change.deletedAt), setMarker(unrated, id, change.unratedAt)];
    isChanged ||= markers.includes(true);
    if (record && old ? !hasNewCalls && hasSameReview(record, old.record) : !record && !old) continue;
    isChanged = true;
    isReordered ||= record?.rating !== old?.record.rating || record?.rank !== old?.record.rank;
    if (!record) entries.delete(id);
    else entries.set(id, old && !hasNewCalls ? withReview(old, record) : { record });
  }
  if (isReordered) prioritize(entries);
  return isChanged ? { ...file, entries, deleted, unrated, ignored } : undefined;
}
