import type { Session } from '../../model/types.js';
import type { Change } from '../../store/idb/ledger.js';
import { allSessions } from '../../store/idb/sessions.js';
import { LiveQuery } from './live-query.js';

/** Every stored session, newest first. */
export class SessionList extends LiveQuery {
  sessions: Session[] = [];

  /** Asks the store itself, since another tab may just have pruned it. */
  async exists(id: string): Promise<boolean> {
    return (await this.core.db.read((tx) => tx.objectStore('sessions').getKey(id))) !== undefined;
  }

  protected concerns({ sessions }: Change): boolean {
    return sessions.size > 0;
  }

  protected async load(): Promise<void> {
    this.sessions = await this.core.db.read(allSessions);
  }
}
