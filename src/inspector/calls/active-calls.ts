import { Emitter } from '../../util/emitter.js';
import type { CallWithBody } from '../../model/types.js';
import type { Progress } from '../../transport/types.js';
import { type Choice, keyOf } from '../workbench/workbench.js';

/** A call that ends within this time is drawn once, and not first as running. */
export const QUICK_CALL_MS = 100;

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
  /** Set when it ends. It is here even if the store could not take it. */
  result?: CallWithBody;
  cancel(): void;
}

/** The calls in flight, and each tool's latest result. */
export class ActiveCalls extends Emitter {
  active: ActiveCall[] = [];
  lastChanged?: ActiveCall;
  private readonly latest = new Map<string, ActiveCall>();

  latestOf(tool: Choice): ActiveCall | undefined {
    return this.latest.get(keyOf(tool));
  }

  add(call: ActiveCall): void {
    this.active = [...this.active, call];
    this.lastChanged = call;
    this.emit();
    setTimeout(() => call.status !== 'ended' && this.update(call, { isSlow: true }), QUICK_CALL_MS);
  }

  update(call: ActiveCall, change: Partial<ActiveCall>): void {
    Object.assign(call, change);
    if (call.status === 'ended') this.active = this.active.filter((other) => other !== call);
    if (call.result) this.latest.set(keyOf(call.tool), call);
    this.lastChanged = call;
    this.emit();
  }

  /** Drops the results of deleted records. */
  forget(recordIds: string[]): void {
    const ids = new Set(recordIds);
    for (const [key, call] of this.latest) {
      if (!ids.has(call.recordId)) continue;
      this.latest.delete(key);
      this.emit();
    }
  }
}
