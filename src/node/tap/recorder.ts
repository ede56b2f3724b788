import { Worker } from 'node:worker_threads';
import { messageOf } from '../../util/errors.js';
import { LATE_STDERR_MS } from '../../transport/wire/call-logs.js';
import type { ThreadData, ThreadReport } from './recorder-thread.js';
import type { Delivery, Step, Stream } from './session-log.js';
import { warnOnce } from './warn.js';

/** Traffic is only queued as it passes, and handed over this much later, in bulk. */
const DELAY_MS = 50;
/** What may wait in memory for a slow disk. */
const MAX_BACKLOG_BYTES = 300_000_000;
/** A flood of stderr must not crowd out the calls. */
const MAX_STDERR_BACKLOG_BYTES = 10_000_000;

/** Hands the traffic to a thread that logs it, so that neither parsing nor any fault there holds up the agent. */
export class Recorder {
  private steps: Step[] = [];
  private chunks: Buffer[] = [];
  private timer?: NodeJS.Timeout;
  private backlog = 0;
  private stderrBacklog = 0;
  private repliedAt = 0;
  private tokenCount = 0;
  private readonly finished: Promise<unknown>;

  static async start(data: ThreadData): Promise<Recorder> {
    const { THREAD_URL } = await import('./recorder-thread.js');
    // With its own `stdout` and `stderr`, the thread cannot write into the agent's streams.
    return new Recorder(new Worker(THREAD_URL, { workerData: data, stdout: true, stderr: true }));
  }

  private constructor(private readonly thread: Worker) {
    thread.on('error', (error) => warnOnce(`Logging has stopped (${messageOf(error)}). Calls still reach the server.`));
    this.finished = new Promise((resolve) => {
      thread.on('exit', resolve).on('message', (report: ThreadReport) => {
        if ('warning' in report) return warnOnce(report.warning);
        this.backlog -= report.taken;
        this.stderrBacklog = Math.min(this.stderrBacklog, this.backlog);
        if (report.isLast) resolve(undefined);
      });
    });
  }

  passed(kind: Stream, chunk: Buffer): void {
    if (kind === 'stderr' && this.stderrBacklog > MAX_STDERR_BACKLOG_BYTES) return;
    if (this.backlog > MAX_BACKLOG_BYTES) return warnOnce('Logging cannot keep up, so some calls are left out.');
    this.backlog += chunk.length;
    if (kind === 'stderr') this.stderrBacklog += chunk.length;
    if (kind === 'server') this.repliedAt = Date.now();
    this.chunks.push(chunk);
    this.queue({ time: Date.now(), kind, length: chunk.length });
  }

  /** Keeps a sign-in's tokens out of the log from here on. The list only ever grows. */
  hide(tokens: string[]): void {
    if (tokens.length > this.tokenCount) this.queue({ time: Date.now(), kind: 'tokens', tokens });
    this.tokenCount = tokens.length;
  }

  /** The request with this id, as JSON text, will get no reply. `status` is the HTTP status that refused it. */
  failed(id: string, message: string, status?: number): void {
    this.queue({ time: Date.now(), kind: 'failed', id, message, status });
  }

  flush(): void {
    const { steps, chunks } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.steps = [];
    this.chunks = [];
    // Outside Node's shared pool, so that it can be moved and need not be copied again.
    const bytes = Buffer.allocUnsafeSlow(chunks.reduce((size, chunk) => size + chunk.length, 0));
    chunks.reduce((offset, chunk) => offset + chunk.copy(bytes, offset), 0);
    this.thread.postMessage({ steps, bytes } satisfies Delivery, [bytes.buffer]);
  }

  /** Resolves when the log is complete. `reason` is what the calls that are still running end with. */
  async close(reason: string): Promise<void> {
    this.queue({ time: Date.now(), kind: 'closed', reason });
    this.flush();
    await this.finished;
  }

  private queue(step: Step): void {
    this.steps.push(step);
    this.timer ??= setTimeout(() => {
      // A call is logged with the stderr of its own delivery, so that waits for what follows the last reply.
      this.timer = setTimeout(() => this.flush(), Math.max(0, this.repliedAt + LATE_STDERR_MS - Date.now()));
    }, DELAY_MS);
  }
}
