import type { Backend, CallsRequest } from '../../model/source/backend.js';
import type { Page, Reported } from '../../model/source/replies.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { NO_REVIEW } from '../../model/records/review.js';
import type { Call, CallWithBody, HostReview, Proposal } from '../../model/types.js';
import { BoundedMap } from '../../util/bounded-map.js';
import { Emitter } from '../../util/emitter.js';

const KEPT_CALLS = 6000;
const KEPT_BODIES = 12;

interface Known {
  /** Absent if the backend does not have the call. */
  call?: Call;
  review: HostReview;
  proposal?: Proposal;
  /** The backend has returned a review for it, so a reply without one means that it was removed. */
  hadReview?: boolean;
  /** When the review was last seen to change. */
  changedAt: number;
  /** When it was asked for. A reply to an earlier request does not replace it. */
  askedAt: number;
}

const contentOf = ({ call, review, proposal }: Known): string => JSON.stringify([Boolean(call), review, proposal]);

/** What a backend said lately. Nothing in it outranks the backend's next reply. */
export class ReportedCalls {
  /** The ids of known calls whose review or proposal has changed, or that have come or gone. */
  readonly changed = new Emitter<string[]>();
  /** A tool or a server was seen for the first time. */
  readonly namesChanged = new Emitter();
  readonly names = { tools: new Set<string>(), servers: new Set<string>() };
  private readonly known = new BoundedMap<string, Known>(KEPT_CALLS);
  private readonly fresh = new BoundedMap<string, Promise<CallWithBody | undefined>>(KEPT_BODIES);
  /** An answer that has not changed stays one object, so that a view keeps its place in it. */
  private readonly shown = new BoundedMap<string, CallWithBody>(KEPT_BODIES);
  private clock = 0;

  constructor(private readonly backend: Backend) {}

  get(id: string): Known | undefined {
    return this.known.get(id);
  }

  async list(request: CallsRequest): Promise<Page<string>> {
    const askedAt = ++this.clock;
    const { items, ...page } = await this.backend.listCalls(request);
    const calls = new Map(items.map((reported) => [reported.call.id, reported]));
    this.learn(calls, askedAt);
    return { ...page, items: [...calls.keys()] };
  }

  /** Undefined when the backend does not know the call. It is asked again once it has reported a change. */
  withBody(id: string): Promise<CallWithBody | undefined> {
    return this.fresh.get(id) ?? this.reload(id);
  }

  reload(id: string): Promise<CallWithBody | undefined> {
    const pending = this.fetch(id);
    const forget = (): unknown => this.fresh.get(id) === pending && this.fresh.delete(id);
    pending.then((found) => (found && hasEnded(found.call)) || forget(), forget);
    this.fresh.set(id, pending);
    return pending;
  }

  /** The backend has accepted this review. */
  saved(id: string, review: HostReview): void {
    const old = this.get(id);
    const proposal = old?.review.rating === review.rating ? old.proposal : undefined;
    this.known.set(id, { ...old, review, proposal, changedAt: Date.now(), askedAt: ++this.clock });
  }

  /** The backend may have changed. */
  expire(): void {
    this.fresh.clear();
  }

  private async fetch(id: string): Promise<CallWithBody | undefined> {
    const askedAt = ++this.clock;
    const found = await this.backend.getCall(id);
    this.learn(new Map([[id, found]]), askedAt);
    if (!found) return undefined;
    const [before, now] = [this.shown.get(id), { call: found.call, body: found.body }];
    const isSame = before?.body.result === now.body.result && describe(before) === describe(now);
    if (!isSame) this.shown.set(id, now);
    return isSame ? before : now;
  }

  private learn(replies: Map<string, Reported | undefined>, askedAt: number): void {
    const { tools, servers } = this.names;
    const names = tools.size + servers.size;
    const changed: string[] = [];
    for (const [id, reported] of replies) {
      const old = this.get(id);
      if (old && old.askedAt > askedAt) continue;
      const { call, review: given, proposal } = reported ?? {};
      // A reply may leave the review out, and a backend may keep a page's own call under another id.
      const isSilent = call ? !old?.hadReview : !old?.call;
      const review = given ?? (isSilent ? old?.review : undefined) ?? NO_REVIEW;
      const hadReview = old?.hadReview || Boolean(given);
      const known = { call, review, proposal, hadReview, askedAt, changedAt: old?.changedAt ?? 0 };
      if (old && contentOf(old) !== contentOf(known)) {
        known.changedAt = Date.now();
        changed.push(id);
      }
      this.known.set(id, known);
      if (call) tools.add(call.toolName);
      if (call?.server) servers.add(call.server);
    }
    if (changed.length) this.changed.emit(changed);
    if (tools.size + servers.size > names) this.namesChanged.emit();
  }
}

/** All but the result, which may be large. */
const describe = (entry?: CallWithBody): string => JSON.stringify([entry?.call, { ...entry?.body, result: 0 }]);
