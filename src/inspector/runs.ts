import { Emitter } from '../model/emitter.js';
import type { CallWithBody } from '../model/types.js';
import type { Progress } from '../transport/types.js';
import { type Choice, keyOf } from './workbench.js';

/** A call that ends within this time is drawn once, and not first as running. */
export const QUICK_CALL_MS = 100;

/** A call of this tab, from the moment that it is asked for. */
export interface Run {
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
export class Runs extends Emitter {
  active: Run[] = [];
  lastChanged?: Run;
  private readonly latest = new Map<string, Run>();

  latestOf(tool: Choice): Run | undefined {
    return this.latest.get(keyOf(tool));
  }

  add(run: Run): void {
    this.active = [...this.active, run];
    this.lastChanged = run;
    this.emit();
    setTimeout(() => run.status !== 'ended' && this.update(run, { isSlow: true }), QUICK_CALL_MS);
  }

  update(run: Run, change: Partial<Run>): void {
    Object.assign(run, change);
    if (run.status === 'ended') this.active = this.active.filter((other) => other !== run);
    if (run.result) this.latest.set(keyOf(run.tool), run);
    this.lastChanged = run;
    this.emit();
  }

  /** Drops the results of deleted records. */
  forget(recordIds: string[]): void {
    const ids = new Set(recordIds);
    for (const [key, run] of this.latest) {
      if (!ids.has(run.recordId)) continue;
      this.latest.delete(key);
      this.emit();
    }
  }
}
