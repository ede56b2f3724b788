import type { Change } from '../../store/idb/ledger.js';
import { LiveQuery } from './live-query.js';

/** The names of the tools that have calls, for a filter. */
export class ToolNames extends LiveQuery {
  names: string[] = [];

  protected concerns({ calls }: Change): boolean {
    return calls.size > 0;
  }

  protected async load(): Promise<void> {
    this.names = await this.core.db.read(async (tx) => {
      const names: string[] = [];
      let cursor = await tx.objectStore('calls').index('tool').openKeyCursor();
      while (cursor) {
        const [name] = cursor.key;
        names.push(name);
        // Jumps past this tool's calls, however many there are.
        cursor = await cursor.continue([name, Infinity, '']);
      }
      return names;
    });
  }
}
