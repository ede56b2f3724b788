import type { HistorySource } from '../../model/calls/history-source.js';
import { hasEnded } from '../../model/calls/outcome.js';
import type { HostReview, InspectorRecord, Rating } from '../../model/types.js';
import { coalesce } from '../../util/coalesce.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import { changeOf, noSuchRecord } from '../reader.js';
import type { Store } from '../store.js';
import { Backend, type SourceSettings } from './backend.js';
import { hasContent } from './reported-calls.js';
import { SourceReader } from './source-reader.js';

type Edit = Partial<Pick<HostReview, 'rating' | 'comment'>>;

/** Adds the writes: a review goes to the backend, and then into the store, from which the records file is made. */
export class SourceHistory extends SourceReader {
  /** The last edit of each record that has one under way. */
  private readonly edits = new Map<string, Promise<unknown>>();
  /** Calls of this page that were reviewed before the backend had them. */
  private readonly notUploaded = new Set<string>();
  private readonly stopFollowingLink: Unsubscribe;
  private stopCopying?: Unsubscribe;

  constructor(source: HistorySource, store: Store, settings: SourceSettings) {
    super(new Backend(source, settings), store, settings);
    this.reported.received.subscribe((ids) => this.inBackground(this.updateCopies(ids)));
    this.stopFollowingLink = store.subscribe(({ project, erasure }) => {
      if (erasure === 'begun') this.close();
      else if (project) this.inBackground(this.followLink());
    });
    this.inBackground(this.followLink());
  }

  close(): void {
    this.backend.close();
    this.stopFollowingLink();
    this.stopCopying?.();
    this.stopCopying = undefined;
  }

  async rate(id: string, rating: Rating | null, comment?: string): Promise<InspectorRecord> {
    await this.enqueueEdit(id, comment === undefined ? { rating } : { rating, comment });
    return this.record(id);
  }

  comment(id: string, comment: string): Promise<void> {
    return this.enqueueEdit(id, { comment });
  }

  /** A backend keeps no ranks, so the order is this browser's. */
  async moveFlagged(id: string, beforeId: string | undefined): Promise<void> {
    await this.copyFlagged();
    return this.store.moveFlagged(id, beforeId);
  }

  /** Copies a call into the store, where it can be rerun and synced. Says whether the store has it now. */
  async copyToStore(id: string): Promise<boolean> {
    if ((await this.store.summaries([id])).length) return true;
    const found = await this.reported.withBody(id);
    if (!found || !hasEnded(found.call) || this.backend.isClosed) return false;
    const call = { ...found.call, sessionId: undefined, fromSource: true as const };
    await this.store.importCalls([{ ...found, call, review: this.reported.get(id)?.review }]);
    return (await this.store.summaries([id])).length > 0;
  }

  /** One record's edits reach the backend in order. */
  private enqueueEdit(id: string, edit: Edit): Promise<void> {
    const turn = Promise.allSettled([this.edits.get(id)])
      .then(() => this.save(id, edit))
      .finally(() => this.edits.get(id) === turn && this.edits.delete(id));
    this.edits.set(id, turn);
    return turn;
  }

  private async save(id: string, edit: Edit): Promise<void> {
    const [summary] = await this.summaries([id]);
    if (!summary) throw noSuchRecord(id);
    const edited = (old?: HostReview): HostReview => ({
      rating: old?.rating ?? null,
      comment: old?.comment ?? '',
      ...edit,
    });
    let review = edited(summary.review);
    const refuse = (cause: unknown): never => {
      if (this.backend.isClosed) throw cause;
      throw new Error(`The review was not saved. ${messageOf(cause)}`, { cause });
    };
    const announce = (): void =>
      this.changes.emit(changeOf({ records: new Set([id]), calls: new Set([id, summary.latest.id]), rated: true }));
    this.unsaved.set(id, review);
    announce();
    try {
      const known = this.backend.source.saveReview && (await this.reported.current(id).catch(refuse));
      if (known) {
        // The whole review is sent, so the part that was not edited must be the backend's latest.
        if (hasContent(known.review)) this.unsaved.set(id, (review = edited(known.review)));
        await this.backend.saveReview(id, review).catch(refuse);
        this.notUploaded.delete(id);
        this.reported.saved(summary.first, review);
        // The backend has it, so a failure from here on is none of the review's.
        await this.saveLocally(id, review, 'rating' in edit).catch(this.settings.report);
      } else {
        await this.saveLocally(id, review, 'rating' in edit);
        this.notUploaded.add(id);
      }
    } finally {
      this.unsaved.delete(id);
      announce();
    }
  }

  private async saveLocally(id: string, { rating, comment }: HostReview, judges: boolean): Promise<void> {
    if (!(await this.copyToStore(id))) {
      throw new Error('This review cannot reach the records file: its call has not ended, or was deleted there.');
    }
    const [local] = await this.store.summaries([id]);
    const isRated = judges || rating !== (local?.review?.rating ?? null);
    await (isRated ? this.store.rate(id, rating, comment) : this.store.comment(id, comment));
  }

  /** Copies the backend's reviews to the store, and uploads those that were made before the backend had the call. */
  private async updateCopies(ids: string[]): Promise<void> {
    if (!this.backend.source.saveReview) return;
    for (const summary of await this.store.summaries(ids)) {
      const { id, review } = summary;
      if (this.backend.isClosed) return;
      const edit = this.edits.get(id);
      if (edit) {
        // The report may be newer than the edit, and may not come again.
        this.inBackground(Promise.allSettled([edit]).then(() => this.updateCopies([id])));
        continue;
      }
      const reported = this.reportedReview(summary);
      if (this.notUploaded.delete(id) && !reported) this.inBackground(this.enqueueEdit(id, {}));
      if (!reported) continue;
      if (reported.rating !== (review?.rating ?? null)) await this.store.rate(id, reported.rating, reported.comment);
      else if (reported.comment !== (review?.comment ?? '')) await this.store.comment(id, reported.comment);
    }
  }

  /** While a folder is linked, what teammates flag is copied too. */
  private async followLink(): Promise<void> {
    const folder = await this.store.folderLink();
    this.stopCopying?.();
    this.stopCopying = undefined;
    if (!folder || folder.unlinked || this.backend.isClosed) return;
    this.stopCopying = this.subscribe(({ everything }) => everything && this.inBackground(this.copyFlagged()));
    await this.copyFlagged();
  }

  private readonly copyFlagged = coalesce(async () => {
    for (const { id } of await this.flagged()) if (!this.edits.has(id)) await this.copyToStore(id);
  });

  private inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.backend.isClosed || this.settings.report(error));
  }
}
