import { type IntendedCall, onlyReads } from '../policy/permission.js';
import type { Policy } from '../policy/policy.js';
import { type RunOptions, runTest, type TestHost } from './runner.js';
import type { StepResult, Test, TestRun } from './types.js';

/** Connections of their own, each made when it is first needed. A stdio server gets a fresh process. */
export interface Connections {
  host: TestHost;
  close(): Promise<void>;
}

export type Connect = (test: Pick<Test, 'fixture' | 'roots'>) => Connections;

export interface Runnable {
  id?: string;
  test: Test;
}

/** When this many failures in a row stay on a fresh process, the rest are taken as they come. */
const MAX_CONFIRMED = 3;

class NeedsFreshProcess extends Error {}

/** Runs a test on connections of its own, and settles once they are closed. */
export async function runAfresh(root: Runnable, connect: Connect, options: RunOptions): Promise<TestRun> {
  const { host, close } = connect(root.test);
  return runTest(root, host, options).finally(close);
}

/** Runs tests one after another. Those that make only read-only calls share a process, and any other gets its own. */
export class TestSession {
  private shared?: Connections & { setting: string; isUsed?: boolean };
  private confirmed = 0;

  constructor(
    private readonly connect: Connect,
    private readonly policy: Policy,
  ) {}

  async run(root: Runnable, options: RunOptions): Promise<TestRun> {
    const { roots, fixture, steps, cleanup = [] } = root.test;
    // A server asks for roots once, and a nested test may have others.
    const nested = [...steps, ...cleanup].filter((step) => 'run_test' in step);
    const setting = JSON.stringify([roots, fixture, nested]);
    if (this.shared?.setting !== setting) await this.close();
    const reused = this.shared?.isUsed ? await this.tryShared(root, options) : undefined;
    if (reused) return reused;
    if (this.shared?.isUsed) await this.close();

    const shared = (this.shared ??= { ...this.connect(root.test), setting });
    let mayStay = true;
    const approve = async (calls: IntendedCall[]): Promise<void> => {
      await options.approve?.(calls);
      shared.isUsed = true;
      mayStay = this.onlyRead(calls);
    };
    const run = await runTest(root, shared.host, { ...options, approve });
    this.confirmed = run.status === 'passed' ? 0 : this.confirmed + 1;
    // After a crash or a timeout, nothing is known of the process.
    if (!mayStay || (run.status === 'error' && shared.isUsed)) await this.close();
    return run;
  }

  async close(): Promise<void> {
    const { shared } = this;
    this.shared = undefined;
    await shared?.close();
  }

  private onlyRead(calls: IntendedCall[]): boolean {
    return calls.every((call) => onlyReads(this.policy, call));
  }

  /** Undefined if the test needs a fresh process: it writes, or it fails, perhaps for what an earlier test left. */
  private async tryShared(root: Runnable, options: RunOptions): Promise<TestRun | undefined> {
    const steps: [StepResult, number, number][] = [];
    const approve = async (calls: IntendedCall[]): Promise<void> => {
      await options.approve?.(calls);
      if (!this.onlyRead(calls)) throw new NeedsFreshProcess();
    };
    try {
      const run = await runTest(root, (this.shared as Connections).host, {
        ...options,
        approve,
        isHurried: true,
        onStep: (...step) => void steps.push(step),
        // What is written down comes from a fresh process.
        onUpdate: undefined,
      });
      const wasSent = steps.length > 0;
      const isOneOfMany = run.status === 'failed' && this.confirmed >= MAX_CONFIRMED && !options.onUpdate;
      const isSure = run.status === 'passed' || !wasSent || isOneOfMany;
      if (!isSure) return undefined;
      for (const step of steps) options.onStep?.(...step);
      return run;
    } catch (error) {
      if (error instanceof NeedsFreshProcess) return undefined;
      throw error;
    }
  }
}
