import { failed, hasEnded } from '../../model/calls/outcome.js';
import type { CallEnd, CallStart, Tool } from '../../model/types.js';
import type { LoggedCall, LoggedSession, TrafficEntry } from './format.js';

export interface TrafficSession extends LoggedSession {
  id: string;
  endedAt: number | null;
  seenAt: number;
}

export interface TrafficCall {
  start: CallStart;
  end: CallEnd;
}

/** How far one log has been read. Plain JSON. */
export interface LogPosition {
  /** Bytes and lines consumed. */
  offset: number;
  lines: number;
  /** The file's size when its end was last reached. It is past `offset` while the last line is torn. */
  size: number;
  /** `offset` is inside a line that is over the limit. */
  skipping?: boolean;
  session?: TrafficSession;
  /** Kept so that these calls can be ended when the tap crashes or its log is removed. */
  running: LoggedCall[];
}

/** A log that needs no more reading: it ended, or has a version that this release does not know. */
export interface ClosedPosition {
  closed: true;
  version?: number;
}

/** Applies a log's entries to a copy of its position, and collects the calls that they report. */
export class LogProgress {
  readonly position: LogPosition;
  readonly faults: string[] = [];
  closed?: ClosedPosition;
  tools?: Tool[];
  // By id, so that a call which starts and ends within one batch comes once.
  private readonly reported = new Map<string, { call: LoggedCall; end: CallEnd }>();

  constructor(
    private readonly sessionId: string,
    from: LogPosition,
  ) {
    this.position = { ...from, session: from.session && { ...from.session } };
  }

  get calls(): TrafficCall[] {
    const { sessionId } = this;
    const server = this.position.session?.server ?? '';
    return [...this.reported.values()].map(({ call, end }) => ({ start: { ...call, sessionId, server }, end }));
  }

  apply(entry: TrafficEntry): void {
    const { position } = this;
    if (entry.type === 'session') {
      const seenAt = position.session?.seenAt ?? entry.session.startedAt;
      position.session = { id: this.sessionId, ...entry.session, endedAt: null, seenAt };
    } else if (entry.type === 'tools') {
      this.tools = entry.tools;
    } else if (entry.type === 'call') {
      const { call, end } = entry;
      // The calls of a log whose first line is damaged are still worth having.
      if (!position.session) this.apply({ type: 'session', session: { server: 'unknown', startedAt: call.startedAt } });
      position.running = position.running.filter(({ id }) => id !== call.id).concat(hasEnded(end) ? [] : [call]);
      this.reported.set(call.id, { call, end });
      this.markAlive(call.startedAt + (end.durationMs ?? 0));
    } else {
      this.markAlive(entry.endedAt);
      this.endSession('The session ended before the server replied.', entry.endedAt);
      this.closed = { closed: true };
    }
  }

  /** Activity also reopens a session that was presumed crashed. */
  markAlive(time: number): void {
    const { session } = this.position;
    if (session) Object.assign(session, { endedAt: null, seenAt: Math.max(session.seenAt, Math.floor(time)) });
  }

  endSession(reason: string, time?: number): void {
    const { session, running } = this.position;
    if (!session) return;
    const endedAt = (session.endedAt = session.seenAt = time ?? session.seenAt);
    for (const call of running) {
      const end = { ...failed('connection-lost', reason), durationMs: Math.max(0, endedAt - call.startedAt) };
      this.reported.set(call.id, { call, end });
    }
    this.position.running = [];
  }
}
