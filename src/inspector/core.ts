import { Emitter } from '../util/emitter.js';
import { messageOf } from '../util/errors.js';
import type { TelemetryEvent } from '../model/calls/telemetry.js';
import { type CountTokens, estimateTokens } from '../model/calls/tokens.js';
import type { Recorder } from '../store/live-session.js';
import { openStore } from '../store/open-store.js';
import { SourceHistory } from '../store/source/source-history.js';
import { type Change, changeOf, type StoreReader } from '../store/reader.js';
import type { Store } from '../store/store.js';
import { Signal, tracked, untracked } from '../util/signals.js';
import { DEFAULT_OPTIONS, type InspectorOptions } from './options.js';

const LOADED_AT = Date.now();

/** Holds the services of one lifetime. See `service.ts`. */
class Scope {
  readonly services = new Map<string, unknown>();
  readonly life = new AbortController();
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
  /** Emits when a store is opened. */
  readonly opened = new Emitter();
  /** The changes of whichever store is current. A new source shows as an erasure. */
  readonly changes = new Emitter<Change>();
  /** For sessions, which outlast a history. */
  readonly recorder: Recorder = {
    saveSession: (update) => this.store.saveSession(update),
    saveOnPageHide: (update) => this.store.saveOnPageHide(update),
    lock: (name, job) => this.store.lock(name, job),
    subscribe: (listener) => this.changes.subscribe(listener),
  };
  readonly page = new Scope();
  /** Replaced after `erase()` or a new source, and every view then starts afresh. */
  @tracked history = new Scope();
  /** From then on the disk is neither read nor written, since what is there may be another user's. */
  hasHadSource = false;
  private current?: { store: Store; close(): void };
  private openedSource?: SourceHistory;
  /** Stores in memory share nothing, but a logout is for every tab. */
  private logouts?: BroadcastChannel;

  constructor(readonly storeName: string) {}

  /** Opened on first use. Work of several steps should keep the one that it began with. */
  get store(): Store {
    return (this.current ?? this.open()).store;
  }

  /** Where the history's views read. */
  get reader(): StoreReader {
    return this.source?.reader ?? this.store;
  }

  /** The history of the host's backend, if it gave one. */
  get source(): SourceHistory | undefined {
    const { source } = untracked(() => this.options);
    if (!source || this.openedSource) return this.openedSource;
    const settings = { timeoutMs: () => untracked(() => this.options.timeoutMs), countTokens: this.countTokens };
    return untracked(
      () => (this.openedSource = new SourceHistory(source, this.store, { ...settings, report: this.reporter() })),
    );
  }

  get isInMemory(): boolean {
    return this.hasHadSource || untracked(() => this.options.storage === 'memory');
  }

  configure(part: Partial<InspectorOptions>): void {
    const { source, storage } = this.options;
    const options = { ...this.options, ...part };
    if (this.current && options.storage !== storage)
      throw new Error(`The store "${this.storeName}" is already in use. Set storage before any tag or call uses it.`);
    this.options = options;
    this.hasHadSource ||= options.source !== undefined;
    if (options.source !== source) this.leaveStore();
  }

  /** Drops the store and all that was read from the source, at once. The next use opens an empty one. */
  leaveStore(): void {
    this.openedSource?.close();
    this.changes.emit(changeOf({ erasure: 'begun' }));
    this.current?.close();
    this.current = this.openedSource = undefined;
    this.changes.emit(changeOf({ erasure: 'done' }));
  }

  resetHistory(): void {
    untracked(() => this.history).life.abort();
    this.history = new Scope();
  }

  announceLogout(): void {
    this.listenForLogouts().postMessage('erased');
  }

  /** `report`, until the history is replaced. The screen is then another user's, and a failure goes to the console. */
  reporter(signal = untracked(() => this.history).life.signal): (error: unknown) => void {
    return (error) => (signal.aborted ? console.error('[mcp-inspector]', error) : this.report(error));
  }

  private open(): { store: Store } {
    const life = new AbortController();
    const store = openStore(this.storeName, {
      retention: () => this.options,
      report: this.reporter(life.signal),
      onLimited: (limitation) => (this.limitation.value = life.signal.aborted ? undefined : limitation),
      inMemory: this.isInMemory,
      signal: life.signal,
    });
    const unsubscribe = store.subscribe((change) => this.changes.emit(change));
    const close = (): void => {
      unsubscribe();
      life.abort();
      this.limitation.value = undefined;
    };
    this.current = { store, close };
    if (this.isInMemory) this.listenForLogouts();
    this.opened.emit();
    return { store };
  }

  private listenForLogouts(): BroadcastChannel {
    return (this.logouts ??= Object.assign(new BroadcastChannel(`memory:mcp-inspector:${this.storeName}`), {
      onmessage: () => this.isInMemory && this.leaveStore(),
    }));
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
