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
import type { CallWithBody, InspectorRecord, Review, ReviewFields } from '../../../model/types.js';
import { basisOf, basisOfRecord } from '../../../project/records-file/private-record.js';
import { stringifyJson } from '../../../util/json/json.js';
import type { Part } from '../../sync/sync-store.js';
import type { Ledger } from '../ledger.js';
import { callsOfRecord, withBody } from '../records.js';
import type { StoredCall } from '../schema.js';
import type { DisplacedRow, SyncedRow } from './rows.js';
import { REVIEW_FIELDS } from '../../../model/types.js';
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
export function heldCalls(record: InspectorRecord): CallWithBody[] {
  const calls = callsOf(record);
  const judged = namedJudged(record) && judgedCallOf(record);
  return judged && !calls.some(({ call }) => call.id === judged.call.id) ? [...calls, judged] : calls;
}

/** Brings one record of the store in line with the file, and keeps what that displaces. */
export class RecordMerge {
  private readonly wasDisplaced: boolean;
  private readonly wasInFile: boolean;

  private constructor(
    readonly ledger: Ledger,
    readonly row: SyncedRow,
    readonly parts: ReadonlySet<Part>,
    readonly displaced: DisplacedRow,
    private readonly local: Review | undefined,
  ) {
    this.wasInFile = row.isInFile;
    this.wasDisplaced = Object.keys(displaced).length > 1;
    for (const field of REVIEW_FIELDS) {
      if (local && this.isUnsent(field)) row.own = { ...row.own, [field]: local.changedAt[field] };
    }
  }

  static async begin(ledger: Ledger, row: SyncedRow, parts: ReadonlySet<Part> = new Set()): Promise<RecordMerge> {
    const [displaced = { id: row.id }, local] = await Promise.all([
      ledger.tx.objectStore('displaced').get(row.id),
      ledger.tx.objectStore('reviews').get(row.id),
    ]);
    return new RecordMerge(ledger, row, parts, displaced, local);
  }

  isUnsent(part: Part): boolean {
    return this.parts.has(part) || this.parts.has('all');
  }

  async takeCalls(record: InspectorRecord): Promise<void> {
    const stored = await callsOfRecord(this.ledger.tx, record.id);
    const first = stored.some(({ unasked }) => unasked) ? stored[0] : undefined;
    const request = first && { ...first, input: (await withBody(this.ledger.tx, first)).body.input };
    const isAnotherBasis = request && basisOf(request, this.row.runId ?? record.id) !== basisOfRecord(record);
    let isNews = false;
    for (const entry of heldCalls(record)) {
      const old = stored.find(({ id }) => id === entry.call.id);
      if (old && hasEnded(old)) await this.takeEdit(old, entry);
      else isNews = (await this.ledger.putCall(entry)) || isNews;
    }
    if (record.lastRunAt !== null || stored.length > 1) await this.takeLatest(latestCallId(record), isAnotherBasis);
    if (isNews && record.lastRunAt !== null) await this.ledger.boundReruns(record.id);
  }

  /** The file wins, except over an unsent change that is newer. */
  async takeReview(record: InspectorRecord): Promise<void> {
    const { local } = this;
    const inFile = reviewOf(record);
    if (!local) return this.ledger.putReview(undefined, inFile);
    let merged = local;
    for (const field of REVIEW_FIELDS) {
      const time = inFile.changedAt[field];
      if (this.isUnsent(field) && local.changedAt[field] > time) continue;
      const isSame = inFile[field] === local[field];
      // A rank means nothing to a record that is not flagged.
      if (!isSame && (field !== 'rank' || local.rating === 'bad')) this.keep(local, field, time);
      const isBack = this.displaced[field]?.value === inFile[field];
      // The user's own value stays so under whatever time the file gives it.
      if ((isBack && this.displaced[field]?.isOwn) || (isSame && this.isOwn(local, field))) {
        this.row.own = { ...this.row.own, [field]: time };
      }
      if (isBack) delete this.displaced[field];
      const isSameChange = isSame && time === local.changedAt[field];
      if (!isSameChange)
        merged = { ...merged, [field]: inFile[field], changedAt: { ...merged.changedAt, [field]: time } };
      // What this store knows of the judged call beats what the file's times suggest.
      const isNamed = namedJudged(record) && inFile.judgedId !== merged.judgedId;
      if (field === 'rating' && (!isSameChange || isNamed)) merged = { ...merged, judgedId: inFile.judgedId };
    }
    if (merged !== local) await this.ledger.putReview(local, merged);
  }

  /** The record is not in the file. Its calls and its comment stay, as they do when the user takes a rating back. */
  async takeUnrating(unratedAt = 0): Promise<void> {
    const { local } = this;
    if (!local?.rating || (this.isUnsent('rating') && local.changedAt.rating > unratedAt)) return;
    const { rating: kept } = this.displaced;
    const isBack = kept?.value === null && !this.isOwn(local, 'rating');
    // The user had taken the rating back, and the file now agrees.
    if (isBack) delete this.displaced.rating;
    else this.keep(local, 'rating', unratedAt);
    await this.unrate(local, isBack ? kept.changedAt : unratedAt);
  }

  /** A deletion marker beats every other change. */
  async takeMarker(deletedAt: number): Promise<void> {
    const { local, row } = this;
    await Promise.all([...this.parts].map((part) => this.ledger.clearUnsent(row.id, part)));
    if (!local) return;
    const hasOwn = REVIEW_FIELDS.some((field) => this.isOwn(local, field) && local.changedAt[field] > deletedAt);
    if ((local.rating || local.comment) && (row.deletedAt !== deletedAt || hasOwn)) {
      this.displaced.hidden = true;
      if (local.rating) this.keep(local, 'rating', 0);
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

  /** Keeps a value that gives way to one of `time`. Someone else's value that a later edit replaced is no loss. */
  private keep(local: Review, field: Field, time: number): void {
    const [value, changedAt, isOwn] = [local[field], local.changedAt[field], this.isOwn(local, field)];
    if (!isOwn && (!value || time > changedAt)) return;
    const old = this.displaced[field];
    if (old && (old.isOwn === isOwn ? old.changedAt >= changedAt : old.isOwn)) return;
    Object.assign(this.displaced, { [field]: { value, changedAt, isOwn, judgedId: local.judgedId } });
  }

  /** Someone edited a call in the file, as to take a token out. */
  private async takeEdit(stored: StoredCall, listed: CallWithBody): Promise<void> {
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
   * Sets aside the reruns that the file held and no longer does, and takes back those that it holds again.
   * @param isAnotherBasis The file has other calls than before, so the private reruns of those go aside too.
   */
  private async takeLatest(latestId: string, isAnotherBasis = false): Promise<void> {
    const calls = await callsOfRecord(this.ledger.tx, this.row.id);
    const indexOf = (id?: string): number => calls.findIndex((call) => call.id === id);
    const latest = indexOf(latestId);
    // So go the user's reruns from while the record was not in the file, which no write could carry.
    const uncarried = this.wasInFile ? -1 : calls.findLastIndex((call) => isAnswer(call) && !call.unasked);
    const end = this.isUnsent('answer') ? latest : Math.max(indexOf(this.row.runId), uncarried);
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
