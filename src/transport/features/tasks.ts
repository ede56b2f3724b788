import { failed, outcomeOfReply } from '../../model/calls/outcome.js';
import { checkResult } from '../../model/calls/result-faults.js';
import { TASKS_EXTENSION } from '../../model/servers/task-support.js';
import type { Outcome } from '../../model/types.js';
import { Emitter } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { type Deadline, type Deadlines, overallLimitMs } from '../connection/deadline.js';
import { type Answer, DEFAULT_TIMEOUT_MS, type Extras } from '../connection/requests.js';
import type { RequestOptions } from '../types.js';
import { outcomeOfTask, taskIn } from '../wire/task-state.js';
import { type Ask, QUESTIONS, withdrawable } from './questions.js';

/** What following a task needs of its connection. */
export interface TaskHost {
  send(method: string, params: JsonObject, options: RequestOptions, extras?: Extras): Promise<Answer>;
  isModern(): boolean;
  deadlines: Deadlines;
  /** Aborts when the connection ends. */
  ended: AbortSignal;
  ask?: Ask;
}

const POLL_MS = { least: 250, usual: 1000, most: 10_000 };
/** Failures in a row, with growing pauses between them: about 15 s in all. */
const MAX_FAILURES = 6;
const LONGEST_PAUSE_MS = 4000;
const CANCEL_TIMEOUT_MS = 1000;
const UNFINISHED: Record<string, string> = {
  working: 'The task is working',
  input_required: 'The task waits for an answer',
};

/** Resolves early if the signal aborts. */
function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal.aborted ? 0 : ms);
    signal.addEventListener('abort', end);
  });
}

/** A gateway's timeout or a cut stream says nothing about the task, which goes on without us. */
function isRetryable({ failure, refusedWith = 0 }: Outcome): boolean {
  return failure === 'connection-lost' || refusedWith === 408 || refusedWith === 429 || refusedWith >= 500;
}

class FollowedTask {
  private readonly stop = new AbortController();
  private readonly signal: AbortSignal;
  private readonly timeoutMs: number;
  private readonly startedAt = Date.now();
  /** The questions so far, by their key. */
  private readonly questions = new Map<string, AbortController>();
  /** Ends the pause between two polls. */
  private wake = new AbortController();
  private failures = 0;
  private pollMs = POLL_MS.usual;
  private lastMessage?: string;
  /** Why we gave up, if the user did not. */
  private ending?: Outcome;

  constructor(
    private readonly taskId: string,
    private readonly host: TaskHost,
    private readonly options: RequestOptions,
  ) {
    this.signal = AbortSignal.any([this.stop.signal, options.signal ?? this.stop.signal]);
    this.timeoutMs = options.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  }

  async follow(created: JsonObject): Promise<Outcome> {
    this.applyState(created);
    const outcome = await (this.host.isModern() ? this.poll() : this.awaitResult());
    const isGivenUp = this.signal.aborted || outcome.failure === 'timeout';
    this.stop.abort();
    if (isGivenUp) await Promise.race([this.send('tasks/cancel'), pause(CANCEL_TIMEOUT_MS, this.host.ended)]);
    else if (outcome.status === 'cancelled') return { ...outcome, warning: 'The server cancelled the task.' };
    return this.ending ?? outcome;
  }

  /** 2026-07-28: each `tasks/get` gives the status, the open questions, and at last the result. */
  private async poll(): Promise<Outcome> {
    const deadline = this.host.deadlines.start(this.timeoutMs, (message) => this.giveUp(failed('timeout', message)));
    try {
      for (;;) {
        this.wake = new AbortController();
        const answer = await this.sendWithRetries('tasks/get');
        if ('outcome' in answer) return answer.outcome;
        const { result, error, resultText } = answer.reply;
        if (error || !isObject(result)) return outcomeOfReply(answer.reply);
        const outcome = outcomeOfTask(result, true, resultText === undefined ? undefined : new JsonText(resultText));
        if (outcome) return outcome;
        if (!this.applyState(result)) {
          return failed(
            'protocol-error',
            `The server's task has the status ${stringifyJson(result.status ?? null)}.`,
            result,
          );
        }
        deadline.restart();
        this.askQuestions(isObject(result.inputRequests) ? result.inputRequests : {}, deadline);
        await this.waitToPoll(this.pollMs);
      }
    } finally {
      deadline.stop();
    }
  }

  /** 2025-11-25: `tasks/result` waits, and carries the questions. Polling beside it gives the status. */
  private async awaitResult(): Promise<Outcome> {
    const keepAlive = new Emitter();
    const poll = async (): Promise<void> => {
      for (await this.waitToPoll(POLL_MS.least); !this.signal.aborted; await this.waitToPoll(this.pollMs)) {
        const answer = await this.send('tasks/get', {}, { signal: this.signal });
        if ('outcome' in answer && isRetryable(answer.outcome) && !this.host.ended.aborted) continue;
        if ('outcome' in answer || !isObject(answer.reply.result) || !this.applyState(answer.reply.result)) return;
        keepAlive.emit();
      }
    };
    void poll();
    const answer = await this.sendWithRetries('tasks/result', {}, { keepAlive, onProgress: this.options.onProgress });
    if ('outcome' in answer) return answer.outcome;
    // A cancelled task has no result, which most servers say with an error.
    const state = answer.reply.error
      ? await this.send('tasks/get', {}, { signal: this.signal, timeoutMs: CANCEL_TIMEOUT_MS })
      : undefined;
    if (state && 'reply' in state && isObject(state.reply.result) && state.reply.result.status === 'cancelled')
      return { status: 'cancelled' };
    return checkResult(outcomeOfReply(answer.reply), false);
  }

  /** Returns whether the task is still running. */
  private applyState({ status, statusMessage, pollInterval, pollIntervalMs }: JsonObject): boolean {
    if (!Object.hasOwn(UNFINISHED, String(status))) return false;
    this.failures = 0;
    const wanted = Number(pollIntervalMs ?? pollInterval) || this.pollMs;
    this.pollMs = Math.min(Math.max(wanted, POLL_MS.least), POLL_MS.most, this.timeoutMs / 2);
    const message = typeof statusMessage === 'string' ? statusMessage : UNFINISHED[String(status)];
    if (message !== this.lastMessage) this.options.onProgress?.({ progress: 0, message });
    this.lastMessage = message;
    return true;
  }

  /** A question stays in the task's state until it is answered, so each key is asked once. */
  private askQuestions(requests: JsonObject, deadline: Deadline): void {
    for (const [key, controller] of this.questions) if (!Object.hasOwn(requests, key)) controller.abort();
    for (const [key, request] of Object.entries(requests)) {
      if (this.questions.has(key)) continue;
      const controller = new AbortController();
      this.questions.set(key, controller);
      const signal = AbortSignal.any([this.signal, controller.signal]);
      this.answer(key, isObject(request) ? request : {}, signal)
        .catch(
          (error: unknown) =>
            signal.aborted ||
            this.giveUp(failed('protocol-error', `The task's question got no answer: ${messageOf(error)}`)),
        )
        .finally(deadline.pause());
    }
  }

  private async answer(key: string, { method, params }: JsonObject, signal: AbortSignal): Promise<void> {
    const { ask } = this.host;
    const known = QUESTIONS.find((question) => question === method);
    if (!ask || !known) throw new Error(`${stringifyJson(method ?? null)} cannot be answered here.`);
    const response = await withdrawable(ask)({ method: known, params: isObject(params) ? params : {}, signal });
    if (signal.aborted) return;
    const answer = await this.sendWithRetries('tasks/update', { inputResponses: { [key]: response } });
    const { error } = 'outcome' in answer ? answer.outcome : answer.reply.error ? outcomeOfReply(answer.reply) : {};
    if (error) throw new Error(error.message);
    this.wake.abort();
  }

  private async sendWithRetries(method: string, params?: JsonObject, options?: RequestOptions): Promise<Answer> {
    const { signal, timeoutMs } = this;
    for (;;) {
      const answer = await this.send(method, params, { ...options, signal, timeoutMs });
      if ('reply' in answer || !isRetryable(answer.outcome) || this.host.ended.aborted) return answer;
      if (++this.failures > MAX_FAILURES || Date.now() - this.startedAt > overallLimitMs(timeoutMs)) {
        const message = `${answer.outcome.error?.message} The task ${this.taskId} may still be running.`;
        return { outcome: { ...answer.outcome, error: { message } } };
      }
      await pause(
        Math.min(POLL_MS.least * 2 ** this.failures, LONGEST_PAUSE_MS),
        AbortSignal.any([signal, this.host.ended]),
      );
    }
  }

  private send(method: string, params?: JsonObject, options: RequestOptions = {}): Promise<Answer> {
    const extensions = this.host.isModern() ? { [TASKS_EXTENSION]: {} } : undefined;
    return this.host.send(method, { taskId: this.taskId, ...params }, options, { extensions });
  }

  private waitToPoll(ms: number): Promise<void> {
    return pause(ms, AbortSignal.any([this.signal, this.wake.signal, this.host.ended]));
  }

  private giveUp(outcome: Outcome): void {
    this.ending ??= outcome;
    this.stop.abort();
  }
}

/** Follows the task that a call's result started, up to the tool's own result. Giving up cancels the task. */
export async function followTask(result: JsonObject, host: TaskHost, options: RequestOptions): Promise<Outcome> {
  const task = taskIn(result);
  if (!task) return failed('protocol-error', 'The server answered with a task that has no "taskId".', result);
  return new FollowedTask(task.taskId, host, options).follow(task);
}
