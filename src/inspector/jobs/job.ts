import type { IntendedCall } from '../../model/policy/permission.js';
import type { RecordSummary } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { untilAborted } from '../../util/async.js';

/** What a job has to say about one of its items. */
export interface Finding {
  text: string;
  /** A record whose changes go with the text. */
  record?: RecordSummary;
  /** Calls that wait for the user, who is offered the policy entries for them. */
  waiting?: IntendedCall[];
  /** Starts what waits for the user. */
  action?: { label: string; start(): Job };
}

/** A job of more items shows its progress now and then, since each showing costs more than a quick call. */
export const FEW = 30;
const PROGRESS_MS = 100;

/** Many calls that the user asked for at once: it has progress, asks before possible harm, and can be cancelled. */
export abstract class Job {
  abstract readonly kind: 'rerun' | 'tests';
  /** The one server to which the tag that began it is limited. */
  readonly scope?: string;
  /** A save began it, or the user did from the report of one. */
  isOfSave = false;
  @tracked isRunning = true;
  done = 0;
  @tracked total = 0;
  /** Undefined once all the work is done. */
  @tracked private doing?: string = 'Starting…';
  @tracked question?: { tools: string[]; allow(): void };
  @tracked findings: readonly Finding[] = [];
  private next?: string;
  private pause?: ReturnType<typeof setTimeout>;
  private readonly abort = new AbortController();
  private readonly allowed = new Set<string>();
  protected readonly signal = this.abort.signal;

  constructor(protected readonly core: Core) {}

  /** What it is doing, and at the end how it went. */
  get status(): string {
    return this.doing ?? this.summary();
  }

  set status(doing: string) {
    this.next = doing;
    if (this.total <= FEW) this.doing = doing;
    else this.pause ??= setTimeout(() => ([this.doing, this.pause] = [this.next, undefined]), PROGRESS_MS);
  }

  get isCancelled(): boolean {
    return this.signal.aborted;
  }

  start(): this {
    void this.work()
      .then(
        () => undefined,
        (error: unknown) =>
          this.signal.aborted ? `Cancelled after ${this.done} of ${this.total}.` : `Stopped. ${messageOf(error)}`,
      )
      .then((status) => {
        clearTimeout(this.pause);
        this.isRunning = false;
        this.question = undefined;
        this.doing = status;
      });
    return this;
  }

  cancel(): void {
    this.abort.abort();
  }

  protected abstract work(): Promise<void>;
  protected abstract summary(): string;

  protected found(finding: Finding): void {
    this.findings = [...this.findings, finding];
  }

  /** One item at a time. The failure of one is a finding, and the rest go on. */
  protected async each<T>(
    items: T[],
    labelOf: (item: T) => string,
    fault: string,
    handle: (item: T, label: string) => Promise<void>,
  ): Promise<void> {
    for (const item of items) {
      this.signal.throwIfAborted();
      const label = labelOf(item);
      this.status = `Running ${this.done + 1} of ${this.total}: ${label}`;
      try {
        await handle(item, label);
      } catch (error) {
        this.signal.throwIfAborted();
        this.found({ text: `${fault}: ${label}. ${messageOf(error)}` });
      }
      this.done++;
    }
  }

  /** Waits for the user to confirm those of the tools that were not confirmed yet. */
  protected async confirm(names: string[]): Promise<void> {
    const tools = [...new Set(names)].filter((name) => !this.allowed.has(name));
    if (!tools.length) return;
    await this.untilCancelled(
      new Promise<void>((allow) => {
        this.question = { tools, allow };
      }),
    );
    for (const name of tools) this.allowed.add(name);
    this.question = undefined;
  }

  /** For work that takes no signal. */
  protected untilCancelled<T>(work: Promise<T>): Promise<T> {
    return untilAborted(work, this.signal);
  }
}
