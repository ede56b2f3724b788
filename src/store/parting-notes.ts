import type { CallWithBody } from '../model/types.js';
import type { SessionUpdate } from './store.js';

const PREFIX = 'mcp-inspector-parting:';
/** Browsers give an origin about 5 million characters, and the host needs its share. */
const MAX_CHARACTERS = 2e6;

export const isPartingNote = (key: string | null): boolean => key?.startsWith(PREFIX) ?? false;

function thatFit(calls: CallWithBody[]): CallWithBody[] {
  let size = 0;
  const smallestFirst = calls.map((call) => [call, JSON.stringify(call).length] as const).sort((a, b) => a[1] - b[1]);
  const kept = new Set(smallestFirst.filter(([, length]) => (size += length) < MAX_CHARACTERS).map(([call]) => call));
  return calls.filter((call) => kept.has(call));
}

/**
 * What a page had not saved when it closed. IndexedDB drops the writes of a closing page, but `localStorage` keeps
 * them. The next tab to look moves a note into the store.
 */
export class PartingNotes {
  private readonly prefix: string;

  constructor(databaseName: string) {
    // A store's name may hold any character, so it is quoted: no other store's keys begin like this.
    this.prefix = `${PREFIX}${JSON.stringify(databaseName)}:`;
  }

  leave({ session, calls, definitions }: SessionUpdate): void {
    const note = { session, calls: thatFit(calls), definitions: [...(definitions ?? [])] };
    localStorage.setItem(this.prefix + session.id, JSON.stringify(note));
  }

  discard(): void {
    for (const key of this.keys()) localStorage.removeItem(key);
  }

  private keys(): string[] {
    return Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
  }

  /** Hands each note to `save`, and removes it once that is done. */
  async collect(save: (update: SessionUpdate) => Promise<void>): Promise<void> {
    for (const key of this.keys()) {
      const text = localStorage.getItem(key);
      if (text === null) continue;
      const note = JSON.parse(text) as Pick<SessionUpdate, 'session' | 'calls'> & { definitions: [] };
      await save({ ...note, definitions: new Map(note.definitions) });
      if (localStorage.getItem(key) === text) localStorage.removeItem(key);
    }
  }
}
