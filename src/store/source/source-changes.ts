import type { HistorySource } from '../../model/source/history-source.js';
import { Emitter, type Unsubscribe } from '../../util/emitter.js';
import { Revision } from '../../util/signals.js';
import { type Change, changeOf } from '../reader.js';
import type { Store } from '../store.js';
import type { ReportedCalls } from './reported-calls.js';

/** A busy backend is asked again at most this often. */
const CHANGE_GAP_MS = 500;

/** What the views of a source hear. The source is subscribed to only while some view listens. */
export class SourceChanges {
  /** Increases when the backend reports a change. */
  readonly revision = new Revision();
  private readonly changes = new Emitter<Change>();
  private listeners = 0;
  private stop?: Unsubscribe;
  private isClosed = false;

  constructor(
    private readonly source: HistorySource,
    private readonly reported: ReportedCalls,
    store: Store,
    private readonly report: (error: unknown) => void,
  ) {
    // A rating counts once the backend has it.
    store.subscribe((change) => this.emit({ ...change, rated: false }));
  }

  emit(change: Partial<Change>): void {
    if (!this.isClosed) this.changes.emit(changeOf(change));
  }

  readonly subscribe = (listener: (change: Change) => void): Unsubscribe => {
    const unsubscribe = this.changes.subscribe(listener);
    if (++this.listeners === 1 && !this.isClosed) this.listen();
    return () => {
      unsubscribe();
      if (--this.listeners === 0) this.stop?.();
    };
  };

  close(): void {
    this.isClosed = true;
    this.stop?.();
  }

  private listen(): void {
    let resting: ReturnType<typeof setTimeout> | undefined;
    let isDue = false;
    const onChange = (): void => {
      isDue = resting !== undefined;
      if (isDue) return;
      resting = setTimeout(() => {
        resting = undefined;
        if (isDue) onChange();
      }, CHANGE_GAP_MS);
      this.reported.expire();
      this.emit({ everything: true });
      this.revision.changed();
    };
    // Changes went unheard while no view listened.
    this.reported.expire();
    let undo: unknown;
    try {
      undo = this.source.subscribe?.(onChange);
    } catch (error) {
      this.report(error);
    }
    this.stop = () => {
      this.stop = undefined;
      clearTimeout(resting);
      if (typeof undo === 'function') undo();
    };
  }
}
