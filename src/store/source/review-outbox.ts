import type { ImportedCall } from '../../model/calls/imported-call.js';
import { NO_REVIEW } from '../../model/records/review.js';
import type { Backend } from '../../model/source/backend.js';
import type { ReviewContext, SourceReview } from '../../model/source/history-source.js';
import type { HostReview, ReviewFields } from '../../model/types.js';
import { BoundedMap } from '../../util/bounded-map.js';
import { coalesce } from '../../util/coalesce.js';
import { Emitter } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import { plural } from '../../util/format.js';
import { tracked } from '../../util/signals.js';
import type { ReportedCalls } from './reported-calls.js';

/** A comment is sent once the typing pauses for this long. */
const TYPING_PAUSE_MS = 300;
const KEPT_SENT = { calls: 200, reviews: 4 };
/** A teammate's change to one of these is never overwritten unseen. The later of two ranks simply wins. */
const GUARDED = ['rating', 'comment'] as const;

export type ReviewEdit = Partial<ReviewFields>;
/** What the user had before them. */
export type SeenReview = Partial<Pick<HostReview, (typeof GUARDED)[number]>>;

/** A review that the backend does not have. */
export interface UnsavedReview extends SourceReview {
  id: string;
  /** Why it failed. Absent while it is being sent. */
  reason?: string;
  /** The review that someone else saved meanwhile, if that is why. */
  theirs?: HostReview;
}

export class UnsavedReviewsError extends Error {
  override name = 'UnsavedReviewsError';

  constructor(readonly reviews: UnsavedReview[]) {
    const what = reviews.length === 1 ? 'The review was' : `${plural(reviews.length, 'review')} were`;
    super(`${what} not saved. ${[...new Set(reviews.map(({ reason }) => reason))].join(' ')}`);
  }
}

interface Draft {
  /** Replaced by each edit. */
  fields: ReviewEdit;
  seen: SeenReview;
  /** The `fields` that were last tried. */
  tried?: ReviewEdit;
  inFlight?: SourceReview;
  fault?: Pick<UnsavedReview, 'reason' | 'theirs'>;
  /** The call, if the page made it and the backend lacks it. */
  call?: ImportedCall;
  timer?: ReturnType<typeof setTimeout>;
  /** Asks for a try after the one under way. It never rejects. */
  queue(): Promise<void>;
  trying?: Promise<void>;
}

const sendable = ({ rating, comment, rank }: HostReview): SourceReview => ({ rating, comment, ...(rank && { rank }) });
/** A backend may trim a comment. */
const isSame = (a: string | null | undefined, b: string | null | undefined): boolean => a?.trim() === b?.trim();

/** The edits of reviews, until the backend has them. Nothing is sent again unless the user or the host asks. */
export class ReviewOutbox {
  @tracked unsaved: ReadonlyMap<string, UnsavedReview> = new Map();
  /** The id of a call whose review, as shown, has changed. */
  readonly changed = new Emitter<string>();
  readonly saved = new Emitter<{ id: string; review: SourceReview; fields: ReviewEdit }>();
  private readonly drafts = new Map<string, Draft>();
  /** A request that failed may still have arrived, and the user's own review is no teammate's. */
  private readonly sent = new BoundedMap<string, SourceReview[]>(KEPT_SENT.calls);

  /** @param ownCall Gives a call if the page made it. */
  constructor(
    private readonly backend: Backend,
    private readonly reported: ReportedCalls,
    private readonly ownCall: (id: string) => Promise<ImportedCall | undefined>,
  ) {
    reported.changed.subscribe((ids) => {
      for (const id of ids) {
        const draft = this.drafts.get(id);
        const hasArrived = draft?.call && draft.fault && reported.get(id)?.call;
        if (hasArrived) void this.send(draft);
      }
    });
  }

  /** The backend's review, with the user's edits. */
  reviewOf(id: string): HostReview {
    const saved = this.reported.get(id)?.review ?? NO_REVIEW;
    const fields = this.drafts.get(id)?.fields;
    if (!fields) return saved;
    return { ...saved, ...fields, ...(GUARDED.some((field) => field in fields) && { author: undefined }) };
  }

  edit(id: string, fields: ReviewEdit, seen: SeenReview = {}): void {
    const { rating, comment } = this.reviewOf(id);
    const draft: Draft = this.drafts.get(id) ?? {
      fields: {},
      seen: {},
      queue: coalesce(() => this.trySave(id, draft)),
    };
    const edited = GUARDED.filter((field) => field in draft.fields).map((field) => [field, draft.seen[field]]);
    draft.seen = { rating, comment, ...seen, ...Object.fromEntries(edited) };
    draft.fields = { ...draft.fields, ...fields };
    // For a logout that comes before the first try, which reads it again and reports any failure.
    const isUnknown = !this.drafts.has(id) && !this.reported.get(id)?.call;
    if (isUnknown) void Promise.allSettled([this.ownCall(id).then((call) => (draft.call = call))]);
    this.drafts.set(id, draft);
    this.publish(id);
    clearTimeout(draft.timer);
    if (Object.keys(fields).join() === 'comment')
      draft.timer = setTimeout(() => void this.send(draft), TYPING_PAUSE_MS);
    else void this.send(draft);
  }

  /** Sends every review now, also those that failed before. Rejects with those that the backend then lacks. */
  async flush(): Promise<void> {
    const drafts = (): Draft[] => [...this.drafts.values()];
    // The user may type on meanwhile.
    for (let due = drafts(); due.length; due = drafts().filter(({ fault }) => !fault)) {
      await Promise.all(due.map((draft) => this.send(draft)));
    }
    if (this.unsaved.size) throw new UnsavedReviewsError([...this.unsaved.values()]);
  }

  /** Waits for the try that is under way. Rejects if it fails. */
  async settled(id: string): Promise<void> {
    await this.drafts.get(id)?.trying;
    const unsaved = this.unsaved.get(id);
    if (unsaved?.reason) throw new UnsavedReviewsError([unsaved]);
  }

  /** Sends one review again. If it lost to a teammate's, the user has now seen that, and replaces it. */
  retry(id: string): void {
    const draft = this.drafts.get(id);
    if (!draft) return;
    draft.seen = draft.fault?.theirs ?? draft.seen;
    draft.fault = undefined;
    this.publish(id);
    void this.send(draft);
  }

  discard(id: string): void {
    clearTimeout(this.drafts.get(id)?.timer);
    this.drafts.delete(id);
    this.publish(id);
  }

  /** Gives the source what it has not been offered yet, in this task: by the next, another user may be signed in. */
  handOver(): Promise<void>[] {
    const untried = [...this.drafts].filter(([, { fields, tried }]) => fields !== tried);
    return untried.map(async ([id, draft]) => {
      clearTimeout(draft.timer);
      draft.tried = draft.fields;
      const known = this.reported.get(id);
      const current = known?.review ?? NO_REVIEW;
      if (this.isStale(id, draft, current)) throw new Error(`Someone else changed the review of "${id}" first.`);
      const previous = draft.inFlight ?? sendable(current);
      const call = known?.call ? undefined : draft.call;
      await this.backend.saveReview(id, { ...previous, ...draft.fields }, { previous, ...(call && { call }) });
    });
  }

  private send(draft: Draft): Promise<void> {
    return (draft.trying = draft.queue());
  }

  private async trySave(id: string, draft: Draft): Promise<void> {
    if (this.drafts.get(id) !== draft) return;
    clearTimeout(draft.timer);
    const { fields } = draft;
    try {
      await this.save(id, draft);
    } catch (error) {
      if (draft.fields === fields) draft.tried = fields;
      draft.fault = { reason: this.backend.isClosed ? 'The page has left its source.' : messageOf(error) };
    }
    this.publish(id);
  }

  /** The whole review is sent, so the parts that were not edited must be the backend's latest. */
  private async save(id: string, draft: Draft, isSecondTry = false): Promise<void> {
    const found = await this.reported.reload(id);
    draft.call = found ? undefined : await this.ownCall(id);
    if (this.drafts.get(id) !== draft) return;
    if (!found && !draft.call) throw new Error('The backend no longer has this call.');
    const current = this.reported.get(id)?.review ?? NO_REVIEW;
    const fields = (draft.tried = draft.fields);
    if (this.isStale(id, draft, current)) {
      draft.fault = { reason: `${current.author ?? 'Someone else'} changed it meanwhile.`, theirs: current };
      return;
    }
    const review = sendable({ ...current, ...fields });
    try {
      await this.write(id, draft, review, sendable(current), draft.call);
    } catch (error) {
      // The backend may have refused it for a change that came in between.
      const [check] = await Promise.allSettled([!isSecondTry && this.reported.reload(id)]);
      const hasMoved = JSON.stringify(this.reported.get(id)?.review) !== JSON.stringify(current);
      if (isSecondTry || check.status === 'rejected' || !hasMoved) throw error;
      return this.save(id, draft, true);
    }
    this.sent.set(id, [review]);
    const isRankOnly = !GUARDED.some((field) => field in fields);
    this.reported.saved(id, { ...review, author: isRankOnly ? current.author : undefined });
    const later = Object.entries(draft.fields).filter(([field, value]) => fields[field as keyof ReviewEdit] !== value);
    Object.assign(draft, { fields: Object.fromEntries(later), seen: { ...draft.seen, ...fields }, fault: undefined });
    if (!later.length && this.drafts.get(id) === draft) this.drafts.delete(id);
    if (!this.backend.isClosed) this.saved.emit({ id, review, fields });
  }

  private async write(
    id: string,
    draft: Draft,
    review: SourceReview,
    previous: SourceReview,
    call: ImportedCall | undefined,
  ): Promise<void> {
    let hasTakenCall = false;
    const context: ReviewContext = { previous };
    if (call) Object.defineProperty(context, 'call', { enumerable: true, get: () => ((hasTakenCall = true), call) });
    this.sent.set(id, [review, ...(this.sent.get(id) ?? [])].slice(0, KEPT_SENT.reviews));
    draft.inFlight = review;
    await this.backend.saveReview(id, review, context).finally(() => (draft.inFlight = undefined));
    // An update of a row that is not there yet succeeds, and saves nothing.
    if (call && !hasTakenCall) throw new Error('The backend does not have this call yet.');
  }

  private isStale(id: string, { fields, seen }: Draft, current: HostReview): boolean {
    const isOwn = this.sent.get(id)?.some((sent) => GUARDED.every((field) => isSame(sent[field], current[field])));
    const wouldOverwrite = (field: (typeof GUARDED)[number]): boolean =>
      field in fields && !isSame(current[field], seen[field]) && !isSame(current[field], fields[field]);
    return !isOwn && GUARDED.some(wouldOverwrite);
  }

  private publish(id: string): void {
    const draft = this.drafts.get(id);
    const unsaved = new Map(this.unsaved);
    if (draft) unsaved.set(id, { id, ...sendable(this.reviewOf(id)), ...draft.fault });
    else unsaved.delete(id);
    this.unsaved = unsaved;
    this.changed.emit(id);
  }
}
