import type { Measure } from './measure.js';

/** The calls of one tool on one server. */
export interface ToolStats {
  server: string;
  toolName: string;
  calls: number;
  failures: number;
  /** Durations, by nearest rank, of the calls that completed or failed in a recorded time. Null when none has. */
  p50Ms: number | null;
  p95Ms: number | null;
  /** The sum of the calls' tokens. */
  tokens: number;
}

export interface ToolMetrics extends ToolStats {
  tokensExact: boolean;
  /** The tool definition's hash, from the newest call that has one. */
  definition?: string;
}

const percentile = (sorted: Float64Array, percent: number): number | null =>
  sorted[Math.ceil((sorted.length * percent) / 100) - 1] ?? null;

function metricsOf(calls: Measure[]): ToolMetrics {
  const { server = '', toolName = '' } = calls[0] ?? {};
  // A call that is running or was cancelled does not tell how long the tool takes.
  const answered = calls.filter(({ status }) => status === 'completed' || status === 'failed');
  const durations = Float64Array.from(answered.flatMap(({ durationMs }) => durationMs ?? [])).sort();
  return {
    server,
    toolName,
    calls: calls.length,
    failures: answered.filter(({ status }) => status === 'failed').length,
    p50Ms: percentile(durations, 50),
    p95Ms: percentile(durations, 95),
    tokens: calls.reduce((sum, { tokens }) => sum + tokens, 0),
    tokensExact: calls.every(({ tokens, tokensExact }) => tokensExact || !tokens),
    definition: calls.find(({ definition }) => definition)?.definition,
  };
}

/** Takes calls newest first. Gives the most called tool first. */
export function metricsByTool(calls: Measure[]): ToolMetrics[] {
  const servers = new Map<string, Map<string, Measure[]>>();
  for (const call of calls) {
    const tools = servers.get(call.server) ?? new Map<string, Measure[]>();
    const ofTool = tools.get(call.toolName) ?? [];
    if (ofTool.push(call) === 1) servers.set(call.server, tools.set(call.toolName, ofTool));
  }
  const metrics = [...servers.values()].flatMap((tools) => [...tools.values()].map(metricsOf));
  const nameOf = ({ server, toolName }: ToolStats): string => `${toolName}\n${server}`;
  return metrics.sort((a, b) => b.calls - a.calls || (nameOf(a) < nameOf(b) ? -1 : 1));
}
