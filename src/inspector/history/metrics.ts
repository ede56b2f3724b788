import { type CallFilter, checkFilter } from '../../model/calls/call-filter.js';
import type { Measure } from '../../model/calls/measure.js';
import { metricsByTool, type ToolMetrics, type ToolStats } from '../../model/calls/stats.js';
import { callPages } from '../../store/reader.js';
import { formatCount } from '../../util/format.js';
import type { Core } from '../core.js';

/** A backend may hold millions, and can only be asked for a page at a time. */
const MAX_FROM_SOURCE = 5000;

export interface LoadedMetrics {
  /** Newest first. */
  calls: Measure[];
  /** A warning, if these are not all of the matching calls. */
  shortfall?: string;
}

async function fromSource({ reader }: Core, filter: CallFilter): Promise<LoadedMetrics> {
  const calls = new Map<string, Measure>();
  for await (const page of callPages(reader, filter)) {
    const { size } = calls;
    if (size >= MAX_FROM_SOURCE) {
      return { calls: [...calls.values()], shortfall: `This covers only the newest ${formatCount(size)} calls.` };
    }
    for (const { latest } of await reader.callRows(page)) calls.set(latest.id, latest);
    if (calls.size === size) throw new Error("The source's listCalls gave a page that it had given before.");
  }
  return { calls: [...calls.values()] };
}

export async function loadMetrics(core: Core, filter: CallFilter): Promise<LoadedMetrics> {
  if (core.source) return fromSource(core, filter);
  const { search, meta, ...facets } = filter;
  const calls = await core.store.metrics(facets);
  if (!search && !meta) return { calls };
  const hits = new Set<string>();
  for await (const page of callPages(core.reader, filter)) for (const id of page) hits.add(id);
  return { calls: calls.filter(({ id }) => hits.has(id)) };
}

/** Each tool's figures. A source's own `stats` cover all its calls. */
export async function loadStats(
  core: Core,
  filter: CallFilter,
  signal?: AbortSignal,
): Promise<{ tools: ToolMetrics[]; shortfall?: string }> {
  const { backend } = core.source ?? {};
  if (backend?.source.stats) {
    return { tools: (await backend.stats(filter, signal)).map((tool) => ({ ...tool, tokensExact: true })) };
  }
  const { calls, shortfall } = await loadMetrics(core, filter);
  return { tools: metricsByTool(calls), shortfall };
}

/** For `inspector.stats`. A caller cannot see a notice, so figures of only some calls are refused. */
export async function stats(core: Core, filter: unknown): Promise<ToolStats[]> {
  const { tools, shortfall } = await loadStats(core, checkFilter(filter));
  if (shortfall) {
    const many = `Over ${formatCount(MAX_FROM_SOURCE)} of the source's calls pass this filter`;
    throw new RangeError(`${many}. Narrow it, or give the source a stats method.`);
  }
  return tools.map(({ tokensExact: _exact, definition: _definition, ...figures }) => figures);
}
