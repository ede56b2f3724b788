import type { Change } from '../../store/reader.js';
import { tracked } from '../../util/signals.js';
import { service } from '../service.js';
import { LiveQuery } from './live-query.js';

/** The names of the tools that have calls, for a filter. */
class ToolNames extends LiveQuery {
  @tracked names: string[] = [];

  protected override concerns({ calls, names }: Change): boolean {
    return calls.size > 0 || names === true;
  }

  protected async load(): Promise<void> {
    this.names = await this.core.reader.toolNames();
  }
}

export const toolNamesOf = service('toolNames', 'history', (core) => new ToolNames(core));
