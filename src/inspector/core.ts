import { Emitter } from '../util/emitter.js';
import { messageOf } from '../util/errors.js';
import type { TelemetryEvent } from '../model/calls/telemetry.js';
import { type CountTokens, estimateTokens } from '../model/calls/tokens.js';
import { openStore } from '../store/open-store.js';
import type { StoreReader } from '../store/reader.js';
import type { Store } from '../store/store.js';
import { Signal, tracked } from '../util/signals.js';
import { DEFAULT_OPTIONS, type InspectorOptions } from './options.js';
import { MessageLog } from './log/message-log.js';

const LOADED_AT = Date.now();

/** What every use case of one inspector shares. */
export class Core {
  @tracked options: InspectorOptions = { ...DEFAULT_OPTIONS };
  /** A tool's Unrated section begins here. */
  readonly openedAt = LOADED_AT;
  /** The last failure of background work, which has no caller to throw to. */
  readonly problem = new Signal<string | undefined>(undefined);
  /** What the browser does not let this page keep. */
  readonly limitation = new Signal<string | undefined>(undefined);
  readonly telemetry = new Emitter<TelemetryEvent>();
  readonly log = new MessageLog();
  /** The store came into use. */
  readonly opened = new Emitter();
  /** See `service.ts`. */
  readonly services = new Map<string, unknown>();
  private openedStore?: Store;

  constructor(readonly storeName: string) {}

  /** Opened on first use. */
  get store(): Store {
    if (this.openedStore) return this.openedStore;
    this.openedStore = openStore(this.storeName, {
      retention: () => this.options,
      report: this.report,
      onLimited: (limitation) => (this.limitation.value = limitation),
    });
    this.opened.emit();
    return this.openedStore;
  }

  /** Where the history's views read. */
  get reader(): StoreReader {
    return this.store;
  }

  /** The host's counter if it gave one. A faulty counter costs the count, never the call. */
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
