import type { Unsubscribe } from '../../util/emitter.js';
import { iso } from '../../util/format.js';
import { Demand, effect, tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { type LogEntry, type MessageLog, logOf } from './message-log.js';

const BATCH_MS = 100;

export const LOG_KINDS = {
  Everything: () => true,
  'JSON-RPC': ({ kind }) => kind === 'sent' || kind === 'received',
  'Log messages': ({ kind }) => kind === 'log',
  stderr: ({ kind }) => kind === 'stderr',
  'stdout noise': ({ kind }) => kind === 'noise',
  Notes: ({ kind }) => kind === 'note',
  Errors: ({ isError }) => isError,
} satisfies Record<string, (entry: LogEntry) => boolean>;

export type LogKind = keyof typeof LOG_KINDS;

/** The entries of a log that match a search. A burst of traffic reaches its view as one change. */
export class LogFeed {
  @tracked shown: LogEntry[] = [];
  /** How many entries the log holds, and how many it has dropped. */
  @tracked counts = { held: 0, dropped: 0 };
  protected readonly demand = new Demand(() => this.follow());
  private readonly log: MessageLog;
  private readonly words: string[];
  /** An entry never changes, so it is searched once. */
  private readonly matchCache = new WeakMap<LogEntry, boolean>();

  constructor(
    core: Core,
    search: string,
    private readonly kind: LogKind,
    private readonly server?: string,
  ) {
    this.log = logOf(core);
    this.words = search.toLowerCase().split(/\s+/).filter(Boolean);
  }

  /** Any entry that the log still holds, shown or not. */
  find(id: string): LogEntry | undefined {
    return this.entries.find((entry) => entry.id === id);
  }

  clear(): void {
    this.log.clear();
    this.search();
  }

  /** JSON Lines. */
  export(): string {
    return this.shown.map((entry) => `${JSON.stringify({ version: 1, ...entry, time: iso(entry.time) })}\n`).join('');
  }

  private get entries(): LogEntry[] {
    return this.log.entries.filter(({ server }) => !this.server || server === this.server);
  }

  private follow(): Unsubscribe {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let isFirst = true;
    this.search();
    const stop = effect(() => {
      void this.log.entries;
      if (!isFirst) {
        timer ??= setTimeout(() => {
          timer = undefined;
          this.search();
        }, BATCH_MS);
      }
      isFirst = false;
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }

  private search(): void {
    const { entries } = this;
    const isFound = (entry: LogEntry): boolean =>
      this.matches(entry) || this.matches(this.log.partnerOf(entry) ?? entry);
    this.shown = entries.filter((entry) => LOG_KINDS[this.kind](entry) && isFound(entry));
    this.counts = { held: entries.length, dropped: this.log.dropped };
  }

  private matches(entry: LogEntry): boolean {
    if (!this.words.length) return true;
    let verdict = this.matchCache.get(entry);
    if (verdict === undefined) {
      const text = [entry.id, entry.server, entry.sessionId, entry.callId, entry.title, entry.text]
        .join(' ')
        .toLowerCase();
      this.matchCache.set(entry, (verdict = this.words.every((word) => text.includes(word))));
    }
    return verdict;
  }
}
