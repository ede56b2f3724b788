import pMap from 'p-map';
import { hasEnded } from '../../model/calls/outcome.js';
import { PARALLEL_REQUESTS } from '../../model/source/backend.js';
import { coalesce } from '../../util/coalesce.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { isOwnCall, type SourceParts, type SourceReader } from './source-reader.js';

/** Copies a backend's calls into the store in memory, for reruns and for a linked folder. No view shows a copy. */
export class StoreCopies {
  private readonly copied = new Set<string>();
  private readonly outdated = new Set<string>();

  /** Set while a folder is linked. */
  private stopCopying?: Unsubscribe;

  constructor(
    private readonly parts: SourceParts,
    private readonly reader: SourceReader,
  ) {}

  /** Keeps every flag copied, for a linked folder. */
  start(): void {
    const { subscribe, reported } = this.parts;
    this.stopCopying ??= subscribe(({ everything, reviewed, records }) => {
      const isFromFile = reviewed && [...records].some((id) => !reported.get(id));
      if (everything || isFromFile) this.inBackground(this.copyFlagged());
    });
    this.inBackground(this.copyFlagged());
  }

  stop(): void {
    this.stopCopying?.();
    this.stopCopying = undefined;
  }

  /** Makes the store's copy of a call, with its review, what the backend has now. */
  async copy(id: string): Promise<void> {
    const { store, reported, outbox } = this.parts;
    const [stored] = await store.callsWithBodies([id]);
    const found = stored && isOwnCall(stored.call) ? undefined : await reported.withBody(id);
    if (!found || !hasEnded(found.call)) return;
    const isSame = (['input', 'result', 'error'] as const).every((part) => stored?.body[part] === found.body[part]);
    if (!isSame) await store.importCalls([{ ...found, call: { ...found.call, sessionId: undefined } }], true);
    this.copied.add(id);
    await store.importReview(id, outbox.reviewOf(id));
  }

  /** These calls' reviews have changed. */
  follow(ids: string[]): void {
    for (const id of ids) this.outdated.add(id);
    this.inBackground(this.update());
  }

  /** A rating is about a record's latest answer, which may be a rerun that only the store has. */
  async judgeLatest(id: string): Promise<void> {
    const { store, outbox } = this.parts;
    if ((await store.summaries([id])).length) await store.rate(id, outbox.reviewOf(id).rating);
  }

  private readonly update = coalesce(async () => {
    const { store, reported, outbox } = this.parts;
    const ids = [...this.outdated];
    this.outdated.clear();
    const stored = new Map((await store.summaries(ids)).map(({ id, first }) => [id, first]));
    for (const id of ids) {
      const first = stored.get(id);
      // The records file may hold a developer's own records, of which the backend has never heard.
      const isHosts = first && (isOwnCall(first) || this.copied.has(id) || reported.get(id)?.call);
      if (isHosts) await store.importReview(id, outbox.reviewOf(id));
      else if (!first && this.stopCopying && outbox.reviewOf(id).rating) await this.copy(id);
    }
  });

  private readonly copyFlagged = coalesce(async () => {
    const { store, reported } = this.parts;
    const listed = new Set((await this.reader.flagged()).map(({ id }) => id));
    const unlisted = (await store.flagged()).map(({ id }) => id).filter((id) => !listed.has(id));
    const options = { concurrency: PARALLEL_REQUESTS };
    await pMap(
      [...listed].filter((id) => !this.copied.has(id)),
      (id) => this.copy(id),
      options,
    );
    await pMap(unlisted, (id) => reported.withBody(id), options);
    this.follow([...listed, ...unlisted]);
  });

  private inBackground(work: Promise<unknown>): void {
    work.catch((error: unknown) => this.parts.backend.isClosed || this.parts.report(error));
  }
}
