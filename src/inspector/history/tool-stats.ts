import type { CallFilter } from '../../model/calls/call-filter.js';
import { spansServer } from '../../model/calls/session-servers.js';
import type { ToolMetrics } from '../../model/calls/stats.js';
import type { Tool } from '../../model/types.js';
import { stringifyJson } from '../../util/json/json.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { loadStats } from './metrics.js';
import { ThrottledQuery } from './throttled-query.js';

export interface StatsRow extends ToolMetrics {
  /** What listing the tool costs a model, if its definition was seen. */
  definitionTokens: number | null;
}

export interface Stats {
  rows: StatsRow[];
  shortfall?: string;
  /** For one session: the tools that its client was shown. */
  listed?: { tools: number; unused: number; tokens: number };
}

/** A row for each tool, over the calls that pass a filter. */
export class ToolStatsQuery extends ThrottledQuery {
  @tracked stats?: Stats;

  constructor(
    core: Core,
    private readonly filter: CallFilter,
  ) {
    super(core);
  }

  protected async read(): Promise<void> {
    const { core, filter } = this;
    const [{ tools: figures, shortfall }, sessions] = await Promise.all([
      loadStats(core, filter, this.unwanted),
      core.source ? [] : core.store.sessions(),
    ]);
    const lists = sessions.filter(({ id, toolList }) => toolList && (!filter.session || id === filter.session));
    const read = new Map<string, Promise<Tool[]>>();
    const toolsOf = async (hash: string | undefined): Promise<Tool[]> => {
      if (hash && !read.has(hash)) read.set(hash, core.reader.definitions(hash));
      return read.get(hash ?? '') ?? [];
    };
    const cost = (tool: Tool): number => core.countTokens(stringifyJson(tool));
    const rowOf = async (figures: ToolMetrics): Promise<StatsRow> => {
      const hash = figures.definition ?? lists.find((session) => spansServer(session, figures.server))?.toolList;
      const tool = (await toolsOf(hash)).find(({ name }) => name === figures.toolName);
      return { ...figures, definitionTokens: tool ? cost(tool) : null };
    };
    const rows = await Promise.all(figures.map(rowOf));
    const isWholeSession = Object.keys(filter).join() === 'session';
    const tools = isWholeSession ? await toolsOf(lists[0]?.toolList) : [];
    const called = new Set(rows.map(({ toolName }) => toolName));
    const listed = {
      tools: tools.length,
      unused: tools.filter(({ name }) => !called.has(name)).length,
      tokens: tools.reduce((sum, tool) => sum + cost(tool), 0),
    };
    this.stats = { rows, shortfall, listed: tools.length ? listed : undefined };
  }
}
