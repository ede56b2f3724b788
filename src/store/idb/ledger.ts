import { recordIdOf } from '../../model/calls/call.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { Body, Call, CallWithBody, Review, Session } from '../../model/types.js';
import { callsOfRecord } from './records.js';
import type { StoredCall, Writing } from './schema.js';

/** What a transaction touched. Views reload only that. */
export interface Change {
  records: Set<string>;
  calls: Set<string>;
  sessions: Set<string>;
  /** A call began, and its end may be moments away. */
  started?: boolean;
  /** Set when a session saved this call and no other. */
  onlyCall?: Call;
  /** The records file may be out of date. */
  rated?: boolean;
  /** A deletion began, was undone, or became final. */
  deletions?: boolean;
  /** The link to the project folder changed. */
  project?: boolean;
}

export interface UnratedTotals {
  calls: number;
  size: number;
}

let lastStart = 0;
let sameStart = 0;

function orderOf({ startedAt }: Call): number {
  sameStart = startedAt === lastStart ? Math.min(sameStart + 1, 999) : 0;
  lastStart = startedAt;
  return -(startedAt + sameStart / 1000);
}

/** Every write to calls, reviews and sessions goes through here, which keeps the stored totals true. */
export class Ledger {
  readonly change: Change = { records: new Set(), calls: new Set(), sessions: new Set() };
  private readonly sessions = new Map<string, Promise<Session | undefined>>();
  private totals?: Promise<UnratedTotals>;

  constructor(readonly tx: Writing) {}

  /** The transaction's one copy of a session. Changes to it are saved. */
  session(id: string): Promise<Session | undefined> {
    const session = this.sessions.get(id) ?? this.tx.objectStore('sessions').get(id);
    this.sessions.set(id, session);
    return session;
  }

  /** Adds a session, or updates everything but its totals. */
  async putSession(details: Omit<Session, 'calls' | 'tokens'>): Promise<void> {
    const session = await this.session(details.id);
    if (session) Object.assign(session, details, { seenAt: Math.max(session.seenAt, details.seenAt) });
    else this.sessions.set(details.id, Promise.resolve({ ...details, calls: 0, tokens: 0 }));
  }

  async removeSession(id: string): Promise<void> {
    this.sessions.set(id, Promise.resolve(undefined));
    await this.tx.objectStore('sessions').delete(id);
  }

  unratedTotals(): Promise<UnratedTotals> {
    const stored = (): Promise<unknown> => this.tx.objectStore('meta').get('unrated');
    return (this.totals ??= stored().then((totals) => (totals as UnratedTotals | undefined) ?? { calls: 0, size: 0 }));
  }

  /** Stores a call, unless it has ended already or its record is gone. Says whether it did. */
  async putCall({ call, body }: CallWithBody): Promise<boolean> {
    const recordId = recordIdOf(call);
    const calls = this.tx.objectStore('calls');
    const newOrder = orderOf(call);
    const [old, review, deletion, first] = await Promise.all([
      calls.get(call.id),
      this.tx.objectStore('reviews').get(recordId),
      this.tx.objectStore('deletions').get(recordId),
      call.rerunOf ? calls.getKey(call.rerunOf) : call.id,
    ]);
    if (old) await this.joinSession(old, call.sessionId);
    // A call that was given up for lost may still be answered, for instance after the machine slept.
    const isOpen = !old || !hasEnded(old) || (old.failure === 'connection-lost' && hasEnded(call));
    if (!isOpen || !first || (deletion && !deletion.eraseAt)) return false;
    const stored = { ...call, sessionId: call.sessionId ?? old?.sessionId, order: old?.order ?? newOrder };
    if (old) await this.count(old, -1, review);
    await this.store(stored, body, review);
    return true;
  }

  /** The records file knows no sessions, so a call that came from it joins its own when that turns up. */
  async joinSession(call: StoredCall, sessionId: string | undefined): Promise<void> {
    if (call.sessionId !== undefined || sessionId === undefined) return;
    call.sessionId = sessionId;
    this.touch(call);
    await Promise.all([this.countInSession(call, 1), this.tx.objectStore('calls').put(call)]);
  }

  /** Stores a first call whose id the caller knows to be new. It skips the reads, which cost more than the writes. */
  addCall({ call, body }: CallWithBody): Promise<void> {
    return this.store({ ...call, order: orderOf(call) }, body, undefined);
  }

  async putReview(old: Review | undefined, review: Review): Promise<void> {
    const calls = await callsOfRecord(this.tx, review.id);
    const shift = Number(Boolean(old?.rating)) - Number(Boolean(review.rating));
    for (const call of calls) {
      this.touch(call, old?.rating ? old : review);
      if (shift) await this.countUnrated(call, shift);
    }
    await this.tx.objectStore('reviews').put(review);
  }

  /** Removes a record's calls, bodies and review. */
  async erase(recordId: string): Promise<void> {
    const reviews = this.tx.objectStore('reviews');
    const [calls, review] = await Promise.all([callsOfRecord(this.tx, recordId), reviews.get(recordId)]);
    await Promise.all([
      review && reviews.delete(recordId),
      ...calls.flatMap((call) => [
        this.count(call, -1, review),
        this.tx.objectStore('calls').delete(call.id),
        this.tx.objectStore('bodies').delete(call.id),
      ]),
    ]);
  }

  touch(call: Call, review?: Review): void {
    this.change.records.add(recordIdOf(call));
    this.change.calls.add(call.id);
    if (review?.rating) this.change.rated = true;
  }

  async save(): Promise<void> {
    if (this.totals) await this.tx.objectStore('meta').put(await this.totals, 'unrated');
    for (const [id, pending] of this.sessions) {
      const session = await pending;
      this.change.sessions.add(id);
      if (session) await this.tx.objectStore('sessions').put(session);
    }
  }

  private async store(call: StoredCall, body: Body, review: Review | undefined): Promise<void> {
    const { tx } = this;
    if (!hasEnded(call)) this.change.started = true;
    await Promise.all([
      this.count(call, 1, review),
      tx.objectStore('calls').put(call),
      tx.objectStore('bodies').put(body),
    ]);
  }

  private async count(call: Call, sign: number, review: Review | undefined): Promise<void> {
    this.touch(call, review);
    if (!review?.rating) await this.countUnrated(call, sign);
    await this.countInSession(call, sign);
  }

  private async countInSession(call: Call, sign: number): Promise<void> {
    const session = call.sessionId === undefined ? undefined : await this.session(call.sessionId);
    if (!session) return;
    session.calls += sign;
    session.tokens += sign * call.tokens;
    session.seenAt = Math.max(session.seenAt, call.startedAt + call.durationMs);
  }

  private async countUnrated(call: Call, sign: number): Promise<void> {
    const totals = await this.unratedTotals();
    totals.calls += sign;
    totals.size += sign * call.size;
  }
}
