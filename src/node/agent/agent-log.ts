import { newId } from '../../util/ids.js';
import { isObject } from '../../util/json/json.js';
import type { CallEnd, Tool } from '../../model/types.js';
import type { LoggedCall } from '../../project/traffic/format.js';
import type { NodeFiles } from '../node-files.js';
import { LogWriter } from '../tap/log-writer.js';

export interface AgentCall extends Pick<LoggedCall, 'input' | 'rerunOf'> {
  server: string;
  tool: Tool;
  /** What the agent calls itself. */
  client?: string;
  /** A rerun must sort after the call before it, even if that came from a machine whose clock is ahead. */
  after?: number;
}

/** A call whose start is logged. */
export interface Logging {
  start: LoggedCall;
  /** Adds the time since the start. */
  timed(end: CallEnd): CallEnd;
  end(end: CallEnd): Promise<void>;
}

/** Shows the agent's calls in the panel: one traffic log, and so one session, for each server. */
export class AgentLog {
  private readonly writers = new Map<string, LogWriter>();

  constructor(private readonly files: NodeFiles) {}

  /** A log that cannot be written is reported on stderr, and fails no call. */
  begin(call: AgentCall): Logging {
    const { tool, input, rerunOf, after = 0 } = call;
    const writer = this.writerFor(call);
    const annotations = isObject(tool.annotations) ? tool.annotations : undefined;
    const startedAt = Math.max(Date.now(), after + 1);
    const start = { id: newId(), rerunOf, toolName: tool.name, input, annotations, startedAt };
    writer.add(start, { status: 'running' });
    void writer.flush();
    const sentAt = performance.now();
    return {
      start,
      timed: (end) => ({ ...end, durationMs: end.durationMs ?? Math.round(performance.now() - sentAt) }),
      async end(end) {
        writer.add(start, end);
        await writer.flush();
      },
    };
  }

  async close(): Promise<void> {
    await Promise.all([...this.writers.values()].map((writer) => writer.close()));
  }

  private writerFor({ server, client }: AgentCall): LogWriter {
    const known = this.writers.get(server);
    if (known) return known;
    const writer = new LogWriter(this.files);
    writer.describe({ clientName: client ? `${client} (agent)` : 'agent', server, startedAt: Date.now() });
    this.writers.set(server, writer);
    return writer;
  }
}
