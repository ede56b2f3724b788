import type { Change } from '../../store/reader.js';
import { tracked } from '../../util/signals.js';
import { service } from '../service.js';
import { LiveQuery } from './live-query.js';

/** The names of the tools that have calls, for a filter. */
class ToolNames extends LiveQuery {
  @tracked private seen: string[] = [];
  @tracked private listed: string[] = [];
  /** A source has not listed its tools, so these are the ones that it has shown so far. */
  @tracked isPartial = false;

  get names(): string[] {
    return [...new Set([...this.seen, ...this.listed])].sort();
  }

  protected override concerns({ calls, names }: Change): boolean {
    return calls.size > 0 || names === true;
  }

  protected async load(): Promise<void> {
    const { reader, source } = this.core;
    this.seen = await reader.toolNames();
    if (!source) return;
    this.isPartial ||= !this.isLoaded;
    const { tools } = await source.facets();
    this.listed = tools ?? [];
    this.isPartial = !tools;
  }
}

export const toolNamesOf = service('toolNames', 'history', (core) => new ToolNames(core));
