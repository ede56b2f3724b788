import { endOf, recordIdOf } from '../../model/calls/call.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { Evidence } from '../../model/compare/evidence.js';
import { surplusReruns } from '../../model/records/judged.js';
import {
  type Body,
  type Call,
  type CallWithBody,
  type Review,
  type Session,
  type StoredDefinition,
  REVIEW_FIELDS,
} from '../../model/types.js';
import type { Change } from '../reader.js';
import { DEFAULT_RETENTION, type SessionDetails } from '../store.js';
import { DefinitionUses } from './definition-uses.js';
import { callsOfRecord, exceeds, metaOf, startingWith } from './records.js';
import type {
  Deletion,
  Digest,
  Meta,
  ReadTransaction,
  Signatures,
  StoredCall,
  UnratedTotals,
  WriteTransaction,
} from './schema.js';
import type { RecordPart } from '../sync/sync-store.js';
import type { DisplacedRow, SyncedRow } from './sync/rows.js';

let lastStart = 0;
let sameStart = 0;

/** A call's sort key. Calls of one millisecond sort in the order in which this is called. */
export function orderOf({ startedAt }: Call): number {
  sameStart = startedAt === lastStart ? Math.min(sameStart + 1, 999) : 0;
  lastStart = startedAt;
  return -(startedAt + sameStart / 1000);
}

/** Every write goes through here, which keeps the stored totals true and lists what changed. */
export class Ledger {
  readonly change: Change = { records: new Set(), calls: new Set(), sessions: new Set() };
  /** False while changes from the records file are applied, so that they are not written back to it. */
  isUsersChange = true;
  private readonly sessions = new Map<string, Promise<Session | undefined>>();
  /** When the touched calls started. */
  private readonly starts = new Set<number>();
  private totals?: Promise<UnratedTotals>;
  private readonly definitions: DefinitionUses;

  constructor(private readonly writing: WriteTransaction) {
    this.definitions = new DefinitionUses(writing);
  }

  /** The transaction, for reading. */
  get tx(): ReadTransaction {
    return this.writing;
  }

  /** Provides the definitions that this transaction's calls and sessions may refer to. */
  provideDefinitions(definitions: ReadonlyMap<string, StoredDefinition>): void {
    this.definitions.provided = definitions;
  }

  /** Moves one reference from one definition to another, for their reference counts. */
  moveReference(from: string | undefined, to: string | undefined): void {
    this.definitions.count(from, -1);
    this.definitions.count(to, 1);
  }

  /** The transaction's one copy of a session. Changes to it are saved. */
  session(id: string): Promise<Session | undefined> {
    const session = this.sessions.get(id) ?? this.writing.objectStore('sessions').get(id);
    this.sessions.set(id, session);
    return session;
  }

  /** Adds a session, or updates everything but its totals. */
  async putSession(details: SessionDetails): Promise<void> {
    const session = await this.session(details.id);
    const toolList = details.toolList ?? session?.toolList;
    this.moveReference(session?.toolList, toolList);
    if (session) Object.assign(session, details, { toolList, seenAt: Math.max(session.seenAt, details.seenAt) });
    else this.sessions.set(details.id, this.withTotals(details));
  }

  async removeSession(id: string): Promise<void> {
    this.definitions.count((await this.session(id))?.toolList, -1);
    this.sessions.set(id, Promise.resolve(undefined));
    await this.writing.objectStore('sessions').delete(id);
  }

  unratedTotals(): Promise<UnratedTotals> {
    return (this.totals ??= metaOf(this.tx, 'unrated').then((totals) => totals ?? { calls: 0, size: 0 }));
  }

  /** Stores a call, unless it has ended already or its record is gone. Returns whether it did. */
  async putCall({ call, body }: CallWithBody, newOrder = orderOf(call)): Promise<boolean> {
    const recordId = recordIdOf(call);
    const calls = this.writing.objectStore('calls');
    const [old, review, deletion, first] = await Promise.all([
      calls.get(call.id),
      this.writing.objectStore('reviews').get(recordId),
      this.writing.objectStore('deletions').get(recordId),
      call.rerunOf ? calls.getKey(call.rerunOf) : call.id,
    ]);
    if (old) await this.joinSession(old, call.sessionId);
    // A call that was marked as lost may still be answered, for instance after the machine slept.
    const isOpen = !old || !hasEnded(old) || (old.failure === 'connection-lost' && hasEnded(call));
    if (!isOpen || !first || (deletion && !deletion.eraseAt)) return false;
    const stored = { ...call, sessionId: call.sessionId ?? old?.sessionId, order: old?.order ?? newOrder };
    if (old) await this.count(old, -1, review);
    await this.store(stored, body, review);
    if (review?.rating && hasEnded(call) && !(call.rerunOf && call.status === 'cancelled')) {
      // An agent keeps its own reruns. By the time that its log is read, the record may be another branch's.
      const isAgents = call.unasked && stored.sessionId && (await this.session(stored.sessionId))?.source === 'tap';
      if (!isAgents) await this.markUnsent(recordId, call.unasked ? 'unasked' : 'answer');
    }
    return true;
  }

  /** Replaces a stored call with the version from a host or the records file. */
  async replaceCall(old: StoredCall, { call, body }: CallWithBody): Promise<void> {
    const review = await this.writing.objectStore('reviews').get(recordIdOf(old));
    const order = call.startedAt === old.startedAt ? old.order : orderOf(call);
    await this.count(old, -1, review);
    await this.store({ ...call, rerunOf: old.rerunOf, definition: old.definition, order }, body, review);
    if (review?.rating) await this.markUnsent(review.id, 'calls');
  }

  /** The records file has no sessions, so a call from it gets its session id when another source gives it. */
  async joinSession(call: StoredCall, sessionId: string | undefined): Promise<void> {
    if (call.sessionId !== undefined || sessionId === undefined) return;
    call.sessionId = sessionId;
    this.touch(call);
    await Promise.all([this.countInSession(call, 1), this.writing.objectStore('calls').put(call)]);
  }

  /** Stores a first call whose id the caller knows to be new. It skips the reads, which cost more than the writes. */
  addCall({ call, body }: CallWithBody, order = orderOf(call)): Promise<void> {
    return this.store({ ...call, order }, body, undefined);
  }

  async putReview(old: Review | undefined, review: Review): Promise<void> {
    this.change.reviewed = true;
    const calls = await callsOfRecord(this.writing, review.id);
    const shift = Number(Boolean(old?.rating)) - Number(Boolean(review.rating));
    for (const call of calls) {
      this.touch(call);
      if (shift) await this.countUnrated(call, shift);
    }
    const changed = REVIEW_FIELDS.filter(
      (field) => (old?.changedAt[field] ?? 0) !== review.changedAt[field] || (old && old[field] !== review[field]),
    );
    await Promise.all([
      this.writing.objectStore('reviews').put(review),
      ...changed.map((field) => this.markUnsent(review.id, field)),
    ]);
  }

  /** Removes a record's calls, bodies and review. */
  async erase(recordId: string): Promise<void> {
    const reviews = this.writing.objectStore('reviews');
    const [calls, review] = await Promise.all([callsOfRecord(this.writing, recordId), reviews.get(recordId)]);
    if (review) await this.writing.objectStore('displaced').delete(recordId);
    await Promise.all([review && reviews.delete(recordId), ...calls.map((call) => this.removeCall(call, review))]);
  }

  /** Removes the reruns that a record no longer keeps. */
  async trimReruns(recordId: string): Promise<void> {
    const [calls, review] = await Promise.all([
      callsOfRecord(this.tx, recordId),
      this.tx.objectStore('reviews').get(recordId),
    ]);
    const judgedId = review?.rating ? review.judgedId : undefined;
    await Promise.all(surplusReruns(calls, judgedId).map((call) => this.removeCall(call, review)));
  }

  /** It goes with its call, so that of an unknown call is not kept. */
  async putEvidence(callId: string, evidence: Evidence): Promise<void> {
    const call = await this.tx.objectStore('calls').get(callId);
    if (!call) return;
    this.change.evidence = true;
    this.change.records.add(recordIdOf(call));
    await this.writing.objectStore('evidence').put(evidence, callId);
  }

  async putDeletion(deletion: Deletion): Promise<void> {
    this.change.deletions = true;
    await this.writing.objectStore('deletions').put(deletion);
  }

  async removeDeletion(id: string): Promise<void> {
    this.change.deletions = true;
    await this.writing.objectStore('deletions').delete(id);
  }

  async setAside(call: StoredCall, isAside: boolean): Promise<void> {
    this.touch(call);
    await this.writing.objectStore('calls').put({ ...call, setAside: isAside || undefined });
  }

  async markUnsent(id: string, part: RecordPart): Promise<void> {
    if (!this.isUsersChange) return;
    this.change.rated = true;
    await this.writing.objectStore('unsent').put({ id, part, stamp: Math.random() });
  }

  clearUnsent(id: string, part: RecordPart): Promise<void> {
    return this.writing.objectStore('unsent').delete([id, part]);
  }

  async putSynced(row: SyncedRow): Promise<void> {
    await this.writing.objectStore('synced').put(row);
  }

  clearAll(name: 'synced' | 'unsent'): Promise<void> {
    return this.writing.objectStore(name).clear();
  }

  /** A row with nothing but its id is removed. */
  async putDisplaced(row: DisplacedRow): Promise<void> {
    const displaced = this.writing.objectStore('displaced');
    this.change.displaced = true;
    await (Object.keys(row).length > 1 ? displaced.put(row) : displaced.delete(row.id));
  }

  async putMeta<Key extends keyof Meta>(key: Key, value: Meta[Key]): Promise<void> {
    if (key === 'project') this.change.project = true;
    await this.writing.objectStore('meta').put(value, key);
  }

  async putDigest(digest: Digest, signatures: Signatures): Promise<void> {
    const tx = this.writing;
    await Promise.all([tx.objectStore('digests').put(digest), tx.objectStore('signatures').put(signatures)]);
  }

  touch(call: Call): void {
    this.starts.add(call.startedAt);
    this.change.records.add(recordIdOf(call));
    this.change.calls.add(call.id);
  }

  async save(): Promise<void> {
    await Promise.all([this.definitions.save(), this.dropStaleDigests(), this.saveTotals()]);
    for (const [id, pending] of this.sessions) {
      const session = await pending;
      this.change.sessions.add(id);
      if (session) await this.writing.objectStore('sessions').put(session);
    }
  }

  private async saveTotals(): Promise<void> {
    if (!this.totals) return;
    const totals = await this.totals;
    const [limits] = await Promise.all([metaOf(this.tx, 'retention'), this.putMeta('unrated', totals)]);
    this.change.overflows = exceeds(totals, { ...DEFAULT_RETENTION, ...limits });
  }

  private async dropStaleDigests(): Promise<void> {
    const starts = [...this.starts];
    if (!starts.length) return;
    const [digests, signatures] = [this.writing.objectStore('digests'), this.writing.objectStore('signatures')];
    // A new call is newer than every digest, so this finds none for it.
    const oldest = starts.reduce((a, b) => Math.min(a, b));
    const ranges = await digests.getAllKeys(IDBKeyRange.upperBound([-oldest]));
    const stale = ranges.filter(([after, last]) => starts.some((start) => -start > after && -start - 1 < last));
    await Promise.all(stale.flatMap((range) => [digests.delete(range), signatures.delete(range)]));
  }

  /** A session that was pruned may come again, and its reviewed calls are still there. */
  private async withTotals(details: SessionDetails): Promise<Session> {
    const calls = await this.tx.objectStore('calls').index('session').getAll(startingWith(details.id));
    return { ...details, calls: calls.length, tokens: calls.reduce((sum, { tokens }) => sum + tokens, 0) };
  }

  private async store(call: StoredCall, body: Body, review: Review | undefined): Promise<void> {
    const tx = this.writing;
    if (!hasEnded(call)) this.change.started = true;
    if (review?.rating) this.change.ratedCall = true;
    await Promise.all([
      this.count(call, 1, review),
      tx.objectStore('calls').put(call),
      tx.objectStore('bodies').put(body),
    ]);
  }

  private async removeCall(call: Call, review: Review | undefined): Promise<void> {
    await Promise.all([
      this.count(call, -1, review),
      this.writing.objectStore('calls').delete(call.id),
      this.writing.objectStore('bodies').delete(call.id),
      this.writing.objectStore('evidence').delete(call.id),
    ]);
  }

  private async count(call: Call, sign: number, review: Review | undefined): Promise<void> {
    this.definitions.count(call.definition, sign);
    this.touch(call);
    if (!review?.rating) await this.countUnrated(call, sign);
    await this.countInSession(call, sign);
  }

  private async countInSession(call: Call, sign: number): Promise<void> {
    const session = call.sessionId === undefined ? undefined : await this.session(call.sessionId);
    if (!session) return;
    session.calls += sign;
    session.tokens += sign * call.tokens;
    if (call.tokensExact) session.exactTokens = (session.exactTokens ?? 0) + sign * call.tokens;
    session.seenAt = Math.max(session.seenAt, endOf(call));
  }

  private async countUnrated(call: Call, sign: number): Promise<void> {
    const totals = await this.unratedTotals();
    totals.calls += sign;
    totals.size += sign * call.size;
  }
}
