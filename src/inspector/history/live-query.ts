import { coalesce } from '../../util/coalesce.js';
import { Emitter, type Unsubscribe } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import type { Change } from '../../store/reader.js';
import type { Core } from '../core.js';
import { QUICK_CALL_MS } from '../calls/active-calls.js';

/** A view of the store that keeps itself up to date while anyone is subscribed. */
export abstract class LiveQuery extends Emitter {
  isLoaded = false;
  error?: string;
  private subscribers = 0;
  private stopListening?: Unsubscribe;
  /** Changes since the last update; undefined when everything must be loaded. */
  private changes?: Change[];

  constructor(readonly core: Core) {
    super();
  }

  override subscribe(listener: () => void): Unsubscribe {
    const unsubscribe = super.subscribe(listener);
    if (this.subscribers++ === 0) {
      this.stopListening = this.core.reader.subscribe((change) => {
        if (!this.concerns(change)) return;
        this.changes?.push(change);
        if (change.started) setTimeout(() => void this.refresh(), QUICK_CALL_MS);
        else void this.refresh();
      });
      void this.reload();
    }
    return () => {
      unsubscribe();
      if (--this.subscribers === 0) this.stopListening?.();
    };
  }

  reload(): Promise<void> {
    this.changes = undefined;
    return this.refresh();
  }

  protected get isWatched(): boolean {
    return this.subscribers > 0;
  }

  protected abstract concerns(change: Change): boolean;
  protected abstract load(): Promise<void>;

  /** Override to do less than loading everything again. */
  protected apply(_changes: Change[]): Promise<void> {
    return this.load();
  }

  private readonly refresh = coalesce(async () => {
    const { changes } = this;
    if (changes?.length === 0) return;
    this.changes = [];
    try {
      await (changes && !this.error ? this.apply(changes) : this.load());
      this.error = undefined;
    } catch (error) {
      this.error = messageOf(error);
    }
    this.isLoaded = true;
    this.emit();
  });
}
