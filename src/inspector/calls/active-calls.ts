import { QUICK_CALL_MS } from '../../model/calls/call.js';
import type { CallWithBody } from '../../model/types.js';
import type { Progress } from '../../transport/types.js';
import { tracked } from '../../util/signals.js';
import { type Choice, keyOf } from '../workbench/workbench.js';
import { service } from '../service.js';

/** A call of this tab, from the moment that it is asked for. */
export interface ActiveCall {
  callId: string;
  recordId: string;
  tool: Choice;
  /** `queued` while its server connects. */
  status: 'queued' | 'running' | 'ended';
  /** It has gone on for longer than a quick call. */
  isSlow?: boolean;
  progress?: Progress;
  /** The call as it was sent, to show until it ends. */
  sent?: CallWithBody;
  /** Set when it ends, even if the store could not save it. */
  result?: CallWithBody;
  cancel(): void;
}

/** The calls in flight, and each tool's latest result. */
export class ActiveCalls {
  /** Replaced whenever one of them changes. */
  @tracked active: ActiveCall[] = [];
  /** The ids of the records that are being rerun, from their setup to their verdict. */
  @tracked rerunning: ReadonlySet<string> = new Set();
  @tracked private latest = new Map<string, ActiveCall>();
  /** Each call's position in the order of requests, which is not the order in which they end. */
  private readonly positions = new WeakMap<ActiveCall, number>();
  private asked = 0;

  latestOf(tool: Choice): ActiveCall | undefined {
    return this.latest.get(keyOf(tool));
  }

  /** The tool's latest result, or a later call that is slow and still running. */
  newestOf(tool: Choice): CallWithBody | undefined {
    const latest = this.latestOf(tool);
    const running = this.active.findLast((call) => call.isSlow && call.sent && keyOf(call.tool) === keyOf(tool));
    return running && this.positionOf(running) > this.positionOf(latest) ? running.sent : latest?.result;
  }

  /** The tools that are running on a server. Stopping it would cut them off. */
  runningOn(server: string): string[] {
    return this.active.flatMap(({ tool, status }) => (tool.server === server && status === 'running' ? tool.name : []));
  }

  /** The tools whose latest call timed out in this session. The server may still be at work on them. */
  timedOutIn(sessionId: string | undefined): string[] {
    const calls = [...this.latest.values()].flatMap(({ result }) => result?.call ?? []);
    return calls.flatMap((call) => (call.sessionId === sessionId && call.failure === 'timeout' ? call.toolName : []));
  }

  add(call: ActiveCall): void {
    this.positions.set(call, ++this.asked);
    this.active = [...this.active, call];
    setTimeout(() => call.status !== 'ended' && this.update(call, { isSlow: true }), QUICK_CALL_MS);
  }

  update(call: ActiveCall, change: Partial<ActiveCall>): void {
    Object.assign(call, change);
    this.active = this.active.filter(({ status }) => status !== 'ended');
    if (call.result && this.positionOf(call) >= this.positionOf(this.latestOf(call.tool)))
      this.latest = new Map(this.latest).set(keyOf(call.tool), call);
  }

  /** Drops the results of deleted records. */
  forget(recordIds: string[]): void {
    const ids = new Set(recordIds);
    this.latest = new Map([...this.latest].filter(([, { recordId }]) => !ids.has(recordId)));
  }

  private positionOf(call: ActiveCall | undefined): number {
    return (call && this.positions.get(call)) ?? 0;
  }
}

export const activeCallsOf = service('activeCalls', 'history', () => new ActiveCalls());
