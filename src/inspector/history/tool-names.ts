import type { Change } from '../../store/reader.js';
import { LiveQuery } from './live-query.js';

/** The names of the tools that have calls, for a filter. */
export class ToolNames extends LiveQuery {
  names: string[] = [];

  protected concerns({ calls }: Change): boolean {
    return calls.size > 0;
  }

  protected async load(): Promise<void> {
    this.names = await this.core.reader.toolNames();
  }
}
