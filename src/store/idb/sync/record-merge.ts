import { withCallLogs } from '../../../model/calls/call.js';
import { hasEnded } from '../../../model/calls/outcome.js';
import { isAnswer } from '../../../model/records/judged.js';
import {
  callsOf,
  isLost,
  judgedCallOf,
  latestCallId,
  namedJudged,
  outputOfCall,
  reviewOf,
} from '../../../model/records/record.js';
import {
  type CallWithBody,
  type InspectorRecord,
  type Review,
  type ReviewFields,
  REVIEW_FIELDS,
} from '../../../model/types.js';
import { basisOf, basisOfRecord } from '../../../project/records-file/private-record.js';
import { stringifyJson } from '../../../util/json/json.js';
import type { RecordPart } from '../../sync/sync-store.js';
import type { Ledger } from '../ledger.js';
import { callsOfRecord, withBody } from '../records.js';
import type { StoredCall } from '../schema.js';
import type { DisplacedRow, SyncedRow } from './rows.js';
import { notesOf } from '../../../model/calls/call-codec.js';

type Field = keyof ReviewFields;

/** Parsed, since the first release wrote results in its own spelling. */
function contentOf(entry: CallWithBody): string {
  const { output, structuredContent, resultExtras, error, roots } = outputOfCall(entry);
  const input = entry.call.rerunOf ? '' : entry.body.input;
  const notes = notesOf(entry.body);
  return stringifyJson([input, output, structuredContent, resultExtras, error?.message, error?.data, notes, roots]);
}

/** The first call, the latest, and the judged one if it is neither. */
export function callsInFile(record: InspectorRecord): CallWithBody[] {
  const calls = callsOf(record);
  const judged = namedJudged(record) && judgedCallOf(record);
  return judged && !calls.some(({ call }) => call.id === judged.call.id) ? [...calls, judged] : calls;
}

/** Merges one record of the file into the store, and saves the local values that this displaces. */
export class RecordMerge {
  private readonly wasDisplaced: boolean;
  private readonly wasInFile: boolean;

  private constructor(
    readonly ledger: Ledger,
    readonly row: SyncedRow,
    readonly parts: ReadonlySet<RecordPart>,
    readonly displaced: DisplacedRow,
    private readonly local: Review | undefined,
  ) {
    this.wasInFile = row.isInFile;
    this.wasDisplaced = Object.keys(displaced).length > 1;
    for (const field of REVIEW_FIELDS) {
      if (local && this.isUnsent(field)) row.own = { ...row.own, [field]: local.changedAt[field] };
    }
  }

  static async begin(ledger: Ledger, row: SyncedRow, parts: ReadonlySet<RecordPart> = new Set()): Promise<RecordMerge> {
    const [displaced = { id: row.id }, local] = await Promise.all([
      ledger.tx.objectStore('displaced').get(row.id),
      ledger.tx.objectStore('reviews').get(row.id),
    ]);
    return new RecordMerge(ledger, row, parts, displaced, local);
  }

  isUnsent(part: RecordPart): boolean {
    return this.parts.has(part) || this.parts.has('all');
  }

  async mergeCalls(record: InspectorRecord): Promise<void> {
    const stored = await callsOfRecord(this.ledger.tx, record.id);
    const first = stored.some(({ unasked }) => unasked) ? stored[0] : undefined;
    const request = first && { ...first, input: (await withBody(this.ledger.tx, first)).body.input };
    const isAnotherBasis = request && basisOf(request, this.row.runId ?? record.id) !== basisOfRecord(record);
    let hasNewCall = false;
    for (const entry of callsInFile(record)) {
      const old = stored.find(({ id }) => id === entry.call.id);
      if (old && hasEnded(old)) await this.applyCallEdit(old, entry);
      else hasNewCall = (await this.ledger.putCall(entry)) || hasNewCall;
    }
    if (record.lastRunAt !== null || stored.length > 1) await this.setLatestCall(latestCallId(record), isAnotherBasis);
    if (hasNewCall && record.lastRunAt !== null) await this.ledger.trimReruns(record.id);
  }

  /** The file wins, except over an unsent change that is newer. */
  async mergeReview(record: InspectorRecord): Promise<void> {
    const { local } = this;
    const inFile = reviewOf(record);
    if (!local) return this.ledger.putReview(undefined, inFile);
    let merged = local;
    for (const field of REVIEW_FIELDS) {
      const time = inFile.changedAt[field];
      if (this.isUnsent(field) && local.changedAt[field] > time) continue;
      const isSame = inFile[field] === local[field];
      // A rank means nothing to a record that is not flagged.
      if (!isSame && (field !== 'rank' || local.rating === 'bad')) this.saveDisplaced(local, field, time);
      const isBack = this.displaced[field]?.value === inFile[field];
      // The value still counts as the user's own, whatever time the file gives it.
      if ((isBack && this.displaced[field]?.isOwn) || (isSame && this.isOwn(local, field))) {
        this.row.own = { ...this.row.own, [field]: time };
      }
      if (isBack) delete this.displaced[field];
      const isSameChange = isSame && time === local.changedAt[field];
      if (!isSameChange)
        merged = { ...merged, [field]: inFile[field], changedAt: { ...merged.changedAt, [field]: time } };
      // The locally stored judged call wins over one that is only inferred from the file's times.
      const isNamed = namedJudged(record) && inFile.judgedId !== merged.judgedId;
      if (field === 'rating' && (!isSameChange || isNamed)) merged = { ...merged, judgedId: inFile.judgedId };
    }
    if (merged !== local) await this.ledger.putReview(local, merged);
  }

  /** The record is not in the file. Its calls and its comment stay, as they do when the user takes a rating back. */
  async applyUnrating(unratedAt = 0): Promise<void> {
    const { local } = this;
    if (!local?.rating || (this.isUnsent('rating') && local.changedAt.rating > unratedAt)) return;
    const { rating: kept } = this.displaced;
    const isBack = kept?.value === null && !this.isOwn(local, 'rating');
    // The user had taken the rating back, and the file now agrees.
    if (isBack) delete this.displaced.rating;
    else this.saveDisplaced(local, 'rating', unratedAt);
    await this.unrate(local, isBack ? kept.changedAt : unratedAt);
  }

  /** A deletion marker wins over every other change. */
  async applyDeletionMarker(deletedAt: number): Promise<void> {
    const { local, row } = this;
    await Promise.all([...this.parts].map((part) => this.ledger.clearUnsent(row.id, part)));
    if (!local) return;
    const hasOwn = REVIEW_FIELDS.some((field) => this.isOwn(local, field) && local.changedAt[field] > deletedAt);
    if ((local.rating || local.comment) && (row.deletedAt !== deletedAt || hasOwn)) {
      this.displaced.hidden = true;
      if (local.rating) this.saveDisplaced(local, 'rating', 0);
    }
    if (local.rating) await this.unrate(local, 0);
  }

  async save(): Promise<void> {
    const isDisplaced = Object.keys(this.displaced).length > 1;
    await Promise.all([
      this.ledger.putSynced(this.row),
      (isDisplaced || this.wasDisplaced) && this.ledger.putDisplaced(this.displaced),
    ]);
  }

  private unrate(local: Review, time: number): Promise<void> {
    return this.ledger.putReview(local, { ...local, rating: null, changedAt: { ...local.changedAt, rating: time } });
  }

  private isOwn({ changedAt }: Review, field: Field): boolean {
    return changedAt[field] > 0 && this.row.own?.[field] === changedAt[field];
  }

  /** Saves the overwritten value, so that it can be restored. Skips someone else's value that a later edit replaced. */
  private saveDisplaced(local: Review, field: Field, time: number): void {
    const [value, changedAt, isOwn] = [local[field], local.changedAt[field], this.isOwn(local, field)];
    if (!isOwn && (!value || time > changedAt)) return;
    const old = this.displaced[field];
    if (old && (old.isOwn === isOwn ? old.changedAt >= changedAt : old.isOwn)) return;
    Object.assign(this.displaced, { [field]: { value, changedAt, isOwn, judgedId: local.judgedId } });
  }

  /** Applies a hand edit of a call in the file, such as the removal of a token. */
  private async applyCallEdit(stored: StoredCall, listed: CallWithBody): Promise<void> {
    if (this.parts.has('calls')) return;
    const old = await withBody(this.ledger.tx, stored);
    // Logs are kept out of the file, so their absence is no edit.
    const inFile = withCallLogs(listed, old.body.logs);
    const content = contentOf(inFile);
    if (contentOf(old) === content && isLost(old) === isLost(inFile)) return;
    const { calls = [] } = this.displaced;
    const earlier = calls.find(({ call }) => call.id === old.call.id);
    const others = calls.filter((other) => other !== earlier);
    const kept = earlier ?? old;
    this.displaced.calls = contentOf(kept) === content || isLost(kept) ? others : [...others, kept];
    if (!this.displaced.calls.length) delete this.displaced.calls;
    const { sessionId, definition, meta, setAside } = stored;
    const body = { ...inFile.body, replies: { ...old.body.replies, roots: inFile.body.replies?.roots } };
    await this.ledger.replaceCall(stored, { call: { ...inFile.call, sessionId, definition, meta, setAside }, body });
  }

  /**
   * Sets aside the reruns that the file no longer holds, and restores those that it holds again.
   * @param isAnotherBasis The file has other calls than before, so the private reruns of those go aside too.
   */
  private async setLatestCall(latestId: string, isAnotherBasis = false): Promise<void> {
    const calls = await callsOfRecord(this.ledger.tx, this.row.id);
    const indexOf = (id?: string): number => calls.findIndex((call) => call.id === id);
    const latest = indexOf(latestId);
    // Also set aside: the user's reruns from while the record was not in the file, since they could not be written.
    const lastUnwritten = this.wasInFile ? -1 : calls.findLastIndex((call) => isAnswer(call) && !call.unasked);
    const end = this.isUnsent('answer') ? latest : Math.max(indexOf(this.row.runId), lastUnwritten);
    let newest: string | undefined;
    for (const [index, call] of calls.entries()) {
      const isOutdated = index <= end || Boolean(call.setAside) || (isAnotherBasis && Boolean(call.unasked));
      const isAside = index > latest && isOutdated && isAnswer(call);
      // A private rerun was never the file's, so nothing of it is displaced.
      if (isAside && (!call.unasked || index === end || call.id === this.displaced.runId)) newest = call.id;
      if (isAside !== Boolean(call.setAside)) await this.ledger.setAside(call, isAside);
    }
    if (!newest) delete this.displaced.runId;
    else if (end > latest) this.displaced.runId = newest;
  }
}
