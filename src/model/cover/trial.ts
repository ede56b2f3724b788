import { messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/format.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { outputText } from '../calls/content.js';
import { dataOf } from '../calls/data.js';
import type { RecordedStep } from '../compare/evidence.js';
import type { IntendedCall } from '../policy/permission.js';
import { Replay } from '../replay/replay.js';
import { sampleOfStep } from '../saved-tests/propose/sample.js';
import type { TestHost } from '../saved-tests/runner.js';
import type { Connect, Connections } from '../saved-tests/session.js';

/** A call that gives neither an answer nor progress for this long hangs. */
export const HANG_MS = 10_000;

export interface Bench {
  server: string;
  connect: Connect;
  /** Throws for a call that may not be sent. */
  approve(calls: IntendedCall[]): void;
  signal: AbortSignal;
}

export interface Answered {
  step: RecordedStep;
  /** Absent if it succeeded. */
  error?: string;
  /** It succeeded, but starts like this, which reads like a failure. */
  doubt?: string;
  fault?: 'crash' | 'hang' | 'invalid-output';
}

/** The server could not be started, or another process held its lock. */
export class KeptOut extends Error {}

// eslint-disable-next-line no-control-regex -- These are a terminal's colours.
const stripped = (text: string): string => text.replace(/\u001b\[[\d;]*m/g, '');

const FAILURE_WORDS =
  /(?<!\b(?:no|0) )\b(?:error|failed|invalid|cannot|unable to|no such|not (?:found|valid|exist))\b|找不到|[错錯][误誤]|失[败敗]/i;

export function judged(step: RecordedStep): Answered {
  const { output } = sampleOfStep(step);
  const { status, failure } = step.call;
  const [text, data] = [outputText(output), dataOf(output)];
  // Many servers report a failure as a plain answer.
  const saysError =
    /^\W{0,5}(error|failed)\b/i.test(text) ||
    (isObject(data) && (Boolean(data.error) || data.success === false || data.ok === false));
  const start = stripped(text.slice(0, 200));
  if (status === 'completed' && !saysError)
    return { step, doubt: !isObject(data) && FAILURE_WORDS.test(start) ? start : undefined };
  const isMalformed =
    failure === 'invalid-output' || (failure === 'protocol-error' && output.error?.code === undefined);
  const fault =
    failure === 'connection-lost'
      ? 'crash'
      : failure === 'timeout'
        ? 'hang'
        : isMalformed
          ? 'invalid-output'
          : undefined;
  return { step, fault, error: stripped((fault && output.error?.message) || text) || 'It gave an error with no text.' };
}

/** Sends drafts to one process after another: a new one follows each crash and each hang. */
export class Trial {
  /** The calls that have succeeded on this process, each with the step that it was made from. */
  private done = new Map<RecordedStep, RecordedStep>();
  private open?: Connections & { replay: Replay };
  private obstacle?: unknown;

  constructor(private readonly bench: Bench) {}

  /** What has succeeded on this process, oldest first. */
  get history(): RecordedStep[] {
    return [...this.done.values()];
  }

  /** Makes what it needs first, unless that has been done here. Resolves with why, if there is no answer. */
  async send(
    toolName: string,
    input: JsonObject,
    needs: RecordedStep[],
    replies?: RecordedStep['body']['replies'],
  ): Promise<Answered | string> {
    for (const step of needs.filter((it) => !this.done.has(it))) {
      const answered = await this.sendStep(step);
      if (typeof answered === 'string' || answered.error)
        return `${step.call.toolName}, which comes first, failed this time.`;
    }
    const call = { toolName, status: 'completed', startedAt: Date.now(), durationMs: 0 } as const;
    return this.sendStep({ call, body: { input: stringifyJson(input), replies } });
  }

  async close(): Promise<void> {
    const { open } = this;
    this.open = undefined;
    this.done = new Map();
    await open?.close();
  }

  private async sendStep(step: RecordedStep): Promise<Answered | string> {
    const { replay } = (this.open ??= this.connect());
    try {
      const answered = judged(await replay.next(step));
      if (this.obstacle) throw this.obstacle;
      if (!answered.error) this.done.set(step, answered.step);
      if (answered.fault === 'crash' || answered.fault === 'hang') await this.close();
      return answered;
    } catch (error) {
      this.bench.signal.throwIfAborted();
      if (this.obstacle) throw new KeptOut(messageOf(this.obstacle));
      return oneLine(messageOf(error).replace(/^Step 1 \([^)]*\): /, ''), 300);
    }
  }

  private connect(): Connections & { replay: Replay } {
    const { server: name, connect, approve, signal } = this.bench;
    const { host, close } = connect({});
    const openServer: TestHost['openServer'] = async (...wanted) => {
      const server = await host
        .openServer(...wanted)
        .catch((error: unknown) => Promise.reject((this.obstacle = error)));
      const callTool: typeof server.callTool = async (tool, input, limits) => {
        const outcome = await server.callTool(tool, input, { ...limits, timeoutMs: HANG_MS });
        if (outcome.isLockedOut || outcome.refusedWith === 401 || outcome.refusedWith === 429)
          this.obstacle = new Error(outcome.warning ?? outcome.error?.message);
        return outcome;
      };
      return { ...server, callTool };
    };
    return { host, close, replay: new Replay(name, { ...host, openServer }, { signal, approve, isHurried: true }) };
  }
}
