import type { CallWithBody } from '../model/types.js';
import type { SessionUpdate } from './store.js';

const PREFIX = 'mcp-inspector-parting:';
/** Browsers give an origin about 5 million characters, and the host needs its share. */
const MAX_CHARACTERS = 2e6;

export const isUnsavedCallsKey = (key: string | null): boolean => key?.startsWith(PREFIX) ?? false;

function callsThatFit(calls: CallWithBody[]): CallWithBody[] {
  let size = 0;
  const smallestFirst = calls.map((call) => [call, JSON.stringify(call).length] as const).sort((a, b) => a[1] - b[1]);
  const kept = new Set(smallestFirst.filter(([, length]) => (size += length) < MAX_CHARACTERS).map(([call]) => call));
  return calls.filter((call) => kept.has(call));
}

/**
 * What a page had not saved when it closed. IndexedDB drops the writes of a closing page, but `localStorage` keeps
 * them. The next tab to look moves them into the store.
 */
export class UnsavedCalls {
  private readonly prefix: string;

  constructor(databaseName: string) {
    // A store's name may hold any character, so it is quoted: no other store's keys begin like this.
    this.prefix = `${PREFIX}${JSON.stringify(databaseName)}:`;
  }

  write({ session, calls, definitions }: SessionUpdate): void {
    const unsaved = { session, calls: callsThatFit(calls), definitions: [...(definitions ?? [])] };
    localStorage.setItem(this.prefix + session.id, JSON.stringify(unsaved));
  }

  discard(): void {
    for (const key of this.keys()) localStorage.removeItem(key);
  }

  private keys(): string[] {
    return Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
  }

  /** Hands each session's calls to `save`, and removes them once that is done. */
  async recover(save: (update: SessionUpdate) => Promise<void>): Promise<void> {
    for (const key of this.keys()) {
      const text = localStorage.getItem(key);
      if (text === null) continue;
      const unsaved = JSON.parse(text) as Pick<SessionUpdate, 'session' | 'calls'> & { definitions: [] };
      await save({ ...unsaved, definitions: new Map(unsaved.definitions) });
      if (localStorage.getItem(key) === text) localStorage.removeItem(key);
    }
  }
}
