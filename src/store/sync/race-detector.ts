import type { RecordsDocument } from '../../project/records-file/document.js';
import type { Unsent } from './sync-store.js';

/** For how long after our write another browser's write may still be based on the older file. */
const RACE_MS = 3000;

/** When each part of a record last changed, as the file has it. */
function timesOf({ entries, deleted, unrated }: RecordsDocument, id: string): number[] {
  const record = entries.get(id)?.record;
  if (!record) return [deleted.get(id) ?? unrated.get(id) ?? 0];
  return [record.lastRunAt ?? '', ...Object.values(record.changedAt)].map((time) => Date.parse(time) || 0);
}

function newestIn(file: RecordsDocument, ids: Iterable<string>): number {
  let newest = 0;
  for (const id of ids) newest = Math.max(newest, ...timesOf(file, id));
  return newest;
}

/**
 * Without conditional writes, a browser that read before our write may write after we have read ours back. Its file
 * differs from one that git wrote: it comes at once, has our records as they were, and holds a change that we never saw.
 */
export class RaceDetector {
  private newestSeen = 0;
  private last?: {
    before: RecordsDocument;
    after: RecordsDocument;
    unsent: Unsent[];
    at: number;
    newestBefore: number;
  };

  wrote(before: RecordsDocument, after: RecordsDocument, unsent: Unsent[]): void {
    this.last = { before, after, unsent, at: Date.now(), newestBefore: this.newestSeen };
    const ids = unsent.map(({ id }) => id);
    this.newestSeen = Math.max(this.newestSeen, newestIn(after, ids));
  }

  /** Given a file that someone else wrote, returns the changes of our last write that it overwrote by accident. */
  overwrittenBy(file: RecordsDocument): Unsent[] {
    const { last } = this;
    const newest = newestIn(file, [...file.entries.keys(), ...file.deleted.keys(), ...file.unrated.keys()]);
    this.newestSeen = Math.max(this.newestSeen, newest);
    this.last = undefined;
    if (!last || Date.now() - last.at > RACE_MS || newest <= last.newestBefore) return [];
    return last.unsent.filter(({ id }) => {
      const [before, ours, now] = [last.before, last.after, file].map((one) => timesOf(one, id));
      if (before?.length !== now?.length) return false;
      if (ours?.length !== now?.length) return String(before) === String(now);
      // The other browser may have changed another part of the same record.
      return now?.some((time, at) => time === before?.[at] && time !== ours?.[at]);
    });
  }
}
