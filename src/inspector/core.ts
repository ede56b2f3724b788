import { Emitter } from '../util/emitter.js';
import { messageOf } from '../util/errors.js';
import type { TelemetryEvent } from '../model/calls/telemetry.js';
import { type CountTokens, estimateTokens } from '../model/calls/tokens.js';
import { openStore } from '../store/open-store.js';
import { SourceHistory } from '../store/source/source-history.js';
import type { StoreReader } from '../store/reader.js';
import type { Store } from '../store/store.js';
import { Signal, tracked, untracked } from '../util/signals.js';
import { DEFAULT_OPTIONS, type InspectorOptions } from './options.js';

const LOADED_AT = Date.now();

/** Holds the services of one lifetime. See `service.ts`. */
interface Scope {
  readonly services: Map<string, unknown>;
}

/** What every use case of one inspector shares. */
export class Core {
  @tracked options: InspectorOptions = { ...DEFAULT_OPTIONS };
  /** A tool's Unrated section begins here. */
  readonly openedAt = LOADED_AT;
  /** The last failure of background work, which has no caller to throw to. */
  readonly problem = new Signal<string | undefined>(undefined);
  /** A message, if the browser denies this page storage. */
  readonly limitation = new Signal<string | undefined>(undefined);
  readonly telemetry = new Emitter<TelemetryEvent>();
  /** Emits when the store is first opened. */
  readonly opened = new Emitter();
  readonly page: Scope = { services: new Map() };
  /** Replaced after `erase()` or a new source, and every view then starts afresh. */
  @tracked history: Scope = { services: new Map() };
  private openedStore?: Store;
  private openedSource?: SourceHistory;

  constructor(readonly storeName: string) {}

  /** Opened on first use. */
  get store(): Store {
    if (this.openedStore) return this.openedStore;
    this.openedStore = openStore(this.storeName, {
      retention: () => this.options,
      report: this.report,
      onLimited: (limitation) => (this.limitation.value = limitation),
      inMemory: this.isInMemory,
    });
    this.opened.emit();
    this.startSource();
    return this.openedStore;
  }

  /** Where the history's views read. */
  get reader(): StoreReader {
    return this.source ?? this.store;
  }

  /** The history of the host's backend, if it gave one. */
  get source(): SourceHistory | undefined {
    void this.store;
    return this.openedSource;
  }

  get isInMemory(): boolean {
    return untracked(() => this.options.storage === 'memory');
  }

  configure(part: Partial<InspectorOptions>): void {
    const { source, storage } = this.options;
    const options = { ...this.options, ...part };
    if (this.openedStore && options.storage !== storage)
      throw new Error(`The store "${this.storeName}" is already in use. Set storage before any tag or call uses it.`);
    this.options = options;
    if (options.source !== source) this.resetHistory();
  }

  resetHistory(): void {
    this.startSource();
    this.history = { services: new Map() };
  }

  private startSource(): void {
    const { source } = untracked(() => this.options);
    const { openedStore, countTokens, report } = this;
    this.openedSource?.close();
    this.openedSource =
      source &&
      openedStore &&
      new SourceHistory(source, openedStore, { timeoutMs: () => this.options.timeoutMs, countTokens, report });
  }

  /** The host's counter if it gave one. If that fails, the error is reported and the estimate is used. */
  readonly countTokens: CountTokens = (text) => {
    const { countTokens } = this.options;
    try {
      const count = (countTokens ?? estimateTokens)(text);
      if (Number.isFinite(count)) return count;
      throw new TypeError(`countTokens returned ${String(count)}, which is not a number.`);
    } catch (error) {
      this.report(error);
      return estimateTokens(text);
    }
  };

  readonly report = (error: unknown): void => {
    const message = messageOf(error);
    if (message !== this.problem.peek()) console.error('[mcp-inspector]', error);
    this.problem.value = message;
  };
}
