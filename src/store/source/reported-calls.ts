import type { CallFilter } from '../../model/calls/call-filter.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { Call, CallWithBody, HostReview } from '../../model/types.js';
import { Emitter } from '../../util/emitter.js';
import type { CallPage } from '../reader.js';
import type { Backend, Reported } from './backend.js';
import { BoundedMap } from '../../util/bounded-map.js';

const KEPT_CALLS = 6000;
const KEPT_BODIES = 12;
const NO_REVIEW: HostReview = { rating: null, comment: '' };

/** While the user types a comment, the review that was just saved is not asked for again. */
const JUST_SAVED_MS = 5000;

export const hasContent = (review: HostReview | undefined): boolean => Boolean(review?.rating || review?.comment);

interface CachedCall {
  call: Call;
  review?: HostReview;
  wasReported?: boolean;
  /** The backend once had a review of this call, so an empty one means that it was removed. */
  wasReviewed?: boolean;
  savedAt?: number;
  /** When it was asked for. A reply to an earlier request does not replace it. */
  askedAt: number;
}

/** A cache of the calls that a backend returned lately. */
export class ReportedCalls {
  /** Emits the ids of the calls in each reply. */
  readonly received = new Emitter<string[]>();
  /** A tool or a server was seen for the first time. */
  readonly namesChanged = new Emitter();
  readonly toolNames = new Set<string>();
  readonly servers = new Set<string>();
  private readonly known = new BoundedMap<string, CachedCall>(KEPT_CALLS);
  private readonly bodies = new BoundedMap<string, Promise<CallWithBody | undefined>>(KEPT_BODIES);
  private clock = 0;

  constructor(private readonly backend: Backend) {}

  get(id: string): CachedCall | undefined {
    return this.known.get(id);
  }

  async list(filter: CallFilter, limit: number, cursor?: string, signal?: AbortSignal): Promise<CallPage> {
    const askedAt = ++this.clock;
    const { calls, ...page } = await this.backend.listCalls(filter, limit, cursor, signal);
    this.cacheCalls(calls, askedAt);
    return { ...page, ids: [...new Set(calls.map(({ call }) => call.id))] };
  }

  /** Undefined when the backend does not know the call. */
  withBody(id: string): Promise<CallWithBody | undefined> {
    const kept = this.bodies.get(id);
    if (kept) return kept;
    const askedAt = ++this.clock;
    let isFinal = false;
    const pending = this.backend
      .getCall(id)
      .then((found) => {
        if (!found) return undefined;
        this.cacheCalls([found], askedAt);
        isFinal = hasEnded(found.call);
        return { call: found.call, body: found.body };
      })
      .finally(() => isFinal || this.bodies.delete(id));
    this.bodies.set(id, pending);
    return pending;
  }

  /** Asks again, since a teammate may have reviewed the call after it was read. */
  async current(id: string): Promise<CachedCall | undefined> {
    if (Date.now() - (this.get(id)?.savedAt ?? 0) > JUST_SAVED_MS) {
      this.bodies.delete(id);
      await this.withBody(id);
    }
    return this.get(id);
  }

  /** The backend has accepted this review. */
  saved(call: Call, review: HostReview): void {
    const facts = { review, wasReviewed: true, savedAt: Date.now(), askedAt: ++this.clock };
    this.known.set(call.id, { call, ...this.get(call.id), ...facts });
  }

  forgetBodies(): void {
    this.bodies.clear();
  }

  private cacheCalls(calls: Reported[], askedAt: number): void {
    const names = this.toolNames.size + this.servers.size;
    const ids: string[] = [];
    for (const { call, review: given } of calls) {
      const old = this.get(call.id);
      if (old && old.askedAt > askedAt) continue;
      // A missing review counts as removed only if the backend returned one before: some store reviews but never
      // return them.
      const review = given ?? (old?.wasReported ? NO_REVIEW : old?.review);
      const wasReported = old?.wasReported || Boolean(given);
      const wasReviewed = old?.wasReviewed || hasContent(given);
      this.known.set(call.id, { ...old, call, review, askedAt, wasReported, wasReviewed });
      ids.push(call.id);
      this.toolNames.add(call.toolName);
      if (call.server) this.servers.add(call.server);
    }
    if (ids.length) this.received.emit(ids);
    if (this.toolNames.size + this.servers.size > names) this.namesChanged.emit();
  }
}
