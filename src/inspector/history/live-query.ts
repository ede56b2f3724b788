import { coalesce } from '../../util/coalesce.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import type { Change } from '../../store/reader.js';
import { Demand, tracked, untracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { QUICK_CALL_MS } from '../../model/calls/call.js';

/** A view of the store that keeps itself up to date while a view reads any of its `@tracked` fields. */
export abstract class LiveQuery {
  @tracked isLoaded = false;
  @tracked error?: string;
  /** Aborted when no view reads this any more. */
  unwanted = AbortSignal.abort();
  protected readonly demand = new Demand(() => untracked(() => this.watch()));
  /** Changes since the last update; undefined when everything must be loaded. */
  private changes?: Change[];

  private readonly ownSource: Core['source'];

  constructor(protected readonly core: Core) {
    this.ownSource = untracked(() => core.source);
  }

  reload(): Promise<void> {
    this.changes = undefined;
    if (untracked(() => this.error)) [this.error, this.isLoaded] = [undefined, false];
    return this.refresh();
  }

  protected abstract load(): Promise<void>;

  /** Whether a change can affect this query. By default, a change of any call does. */
  protected concerns({ calls }: Change): boolean {
    return calls.size > 0;
  }

  /** Override to do less than loading everything again. */
  protected apply(_changes: Change[]): Promise<void> {
    return this.load();
  }

  protected get isWatched(): boolean {
    return !this.unwanted.aborted && !this.isOutlived;
  }

  /** Its filter or its id is the last user's, and must not reach the next one's backend. */
  private get isOutlived(): boolean {
    return this.ownSource !== undefined && this.ownSource !== untracked(() => this.core.source);
  }

  private watch(): Unsubscribe {
    const watching = new AbortController();
    this.unwanted = watching.signal;
    const stopListening = this.core.reader.subscribe((change) => {
      if (change.everything) return void this.reload();
      if (!this.concerns(change)) return;
      this.changes?.push(change);
      if (change.started) setTimeout(() => void this.refresh(), QUICK_CALL_MS);
      else void this.refresh();
    });
    void this.reload();
    return () => {
      watching.abort();
      stopListening();
    };
  }

  private readonly refresh = coalesce(async () => {
    const { changes } = this;
    if (changes?.length === 0 || this.isOutlived) return;
    this.changes = [];
    try {
      await (changes && !this.error ? this.apply(changes) : this.load());
      this.error = undefined;
    } catch (error) {
      this.error = messageOf(error);
    }
    this.isLoaded = true;
  });
}
