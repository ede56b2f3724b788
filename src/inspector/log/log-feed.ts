import type { Subscribable, Unsubscribe } from '../../util/emitter.js';
import { iso } from '../../util/format.js';
import type { LogEntry, MessageLog } from './message-log.js';

const BATCH_MS = 100;

export const LOG_KINDS = {
  Everything: () => true,
  'JSON-RPC': ({ kind }) => kind === 'sent' || kind === 'received',
  'Log messages': ({ kind }) => kind === 'log',
  stderr: ({ kind }) => kind === 'stderr',
  'stdout noise': ({ kind }) => kind === 'noise',
  Errors: ({ isError }) => isError,
} satisfies Record<string, (entry: LogEntry) => boolean>;

export type LogKind = keyof typeof LOG_KINDS;

/** The entries of a log that match a search. A burst of traffic reaches its subscribers as one change. */
export class LogFeed implements Subscribable {
  private readonly words: string[];
  /** An entry never changes, so it is searched once. */
  private readonly verdicts = new WeakMap<LogEntry, boolean>();

  constructor(
    readonly log: MessageLog,
    readonly search: string,
    readonly kind: LogKind,
  ) {
    this.words = search.toLowerCase().split(/\s+/).filter(Boolean);
  }

  subscribe(listener: () => void): Unsubscribe {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const leave = this.log.subscribe(() => {
      timer ??= setTimeout(() => {
        timer = undefined;
        listener();
      }, BATCH_MS);
    });
    return () => {
      clearTimeout(timer);
      leave();
    };
  }

  entries(): LogEntry[] {
    return this.log.entries.filter((entry) => LOG_KINDS[this.kind](entry) && this.matches(entry));
  }

  /** JSON Lines. */
  export(): string {
    return this.entries()
      .map((entry) => `${JSON.stringify({ version: 1, ...entry, time: iso(entry.time) })}\n`)
      .join('');
  }

  private matches(entry: LogEntry): boolean {
    if (!this.words.length) return true;
    let verdict = this.verdicts.get(entry);
    if (verdict === undefined) {
      const text = [entry.id, entry.server, entry.title, entry.text].join(' ').toLowerCase();
      this.verdicts.set(entry, (verdict = this.words.every((word) => text.includes(word))));
    }
    return verdict;
  }
}
