import { type Readable, Writable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../util/errors.js';
import { plural } from '../../util/format.js';
import { LATE_STDERR_MS } from '../../transport/wire/call-logs.js';
import { STOP_SIGNALS } from '../system.js';
import type { Load, ThreadData, ThreadReport, ThreadTask } from './recorder-thread.js';
import type { Step, Stream } from './session-log.js';
import { warn, warnOnce } from './warn.js';

/** Traffic is only queued as it passes, and handed over this much later, in bulk. */
const DELAY_MS = 50;
/** Load is counted in bytes, and a message takes about as long to log as this many of them. */
const MESSAGE_LOAD = 2000;
const MAX_DELIVERY_LOAD = 2_000_000;
/** Past this, traffic waits for the log. It is little enough to be written before an impatient agent sends SIGKILL. */
const MAX_BACKLOG = 16_000_000;
/** Stderr is never held back, and a flood of it must not crowd out the calls. */
const MAX_STDERR_BACKLOG = 8_000_000;
/** How long the log may still take after a stop signal. */
const LAST_WRITE_MS = 10_000;

function countLines(chunk: Buffer): number {
  let count = 0;
  for (let end = chunk.indexOf(0x0a); end !== -1; end = chunk.indexOf(0x0a, end + 1)) count++;
  return count;
}

/** Hands the traffic to a thread that logs it, so that neither parsing nor any fault there holds up the agent. */
export class Recorder {
  private steps: Step[] = [];
  private chunks: Buffer[] = [];
  private timer?: NodeJS.Timeout;
  /** The load of `steps`. `backlog` is that of everything not yet logged. */
  private queued: Load = { messages: 0, stderr: 0 };
  private readonly backlog: Load = { messages: 0, stderr: 0 };
  private readonly waiters: (() => void)[] = [];
  private repliedAt = 0;
  private tokenCount = 0;
  private logged = 0;
  private isFinished = false;
  /** Why the thread stopped before the log was complete. */
  private fault?: string;
  private onFinished?: () => void;

  static async start(data: ThreadData): Promise<Recorder> {
    // eslint-disable-next-line no-restricted-syntax -- The thread's module must be a file of its own in the build.
    const { THREAD_URL } = await import('./recorder-thread.js');
    // V8 would let short-lived garbage take 48 MB.
    const resourceLimits = { maxYoungGenerationSizeMb: 12 };
    // With its own `stdout` and `stderr`, the thread cannot write into the agent's streams.
    return new Recorder(new Worker(THREAD_URL, { workerData: data, stdout: true, stderr: true, resourceLimits }));
  }

  private constructor(private readonly thread: Worker) {
    thread.on('error', (error) => this.finish(messageOf(error)));
    thread.on('exit', (code) => this.finish(`its thread exited with code ${code}`));
    thread.on('message', (report: ThreadReport) => {
      if ('warning' in report) return warn(report.warning);
      this.backlog.messages -= report.load.messages;
      this.backlog.stderr -= report.load.stderr;
      this.logged = report.logged;
      if (report.isLast) this.finish();
      else this.release();
    });
  }

  record(kind: Stream, chunk: Buffer): void {
    if (this.isFinished) return;
    if (kind === 'stderr') {
      if (this.backlog.stderr > MAX_STDERR_BACKLOG) {
        return warnOnce("The server's stderr comes faster than it can be logged, so calls lack some of its lines.");
      }
      this.addLoad('stderr', chunk.length);
    } else {
      // Small deliveries take less memory. An idle thread is left alone, since it would compete with a short burst.
      const isThreadBusy = this.backlog.messages > this.queued.messages;
      if (isThreadBusy && this.queued.messages > MAX_DELIVERY_LOAD) this.flush();
      this.addLoad('messages', chunk.length + countLines(chunk) * MESSAGE_LOAD);
    }
    if (kind === 'server') this.repliedAt = Date.now();
    this.chunks.push(chunk);
    this.queue({ time: Date.now(), kind, length: chunk.length });
  }

  /** Calls back once the log can take more, which is at once unless it has fallen behind. */
  whenReady(callback: () => void): void {
    if (this.isBehind) this.waiters.push(callback);
    else callback();
  }

  /** Pauses a stream while the log is behind. A piped stream goes at the pace of its slowest destination. */
  pace(source: Readable): void {
    const write = (_chunk: Buffer, _encoding: string, done: () => void): void => this.whenReady(done);
    // A pipe costs every call time, so it is attached only when first needed.
    const check = (): void => {
      if (this.isBehind) source.off('data', check).pipe(new Writable({ objectMode: true, highWaterMark: 2, write }));
    };
    source.on('data', check);
  }

  /** Keeps a sign-in's tokens out of the log from here on. The list only ever grows. */
  addSecrets(tokens: string[]): void {
    if (tokens.length > this.tokenCount) this.queue({ time: Date.now(), kind: 'tokens', tokens });
    this.tokenCount = tokens.length;
  }

  /** The request with this id, as JSON text, will get no reply. `status` is the HTTP status that refused it. */
  failed(id: string, message: string, status?: number): void {
    this.queue({ time: Date.now(), kind: 'failed', id, message, status });
  }

  flush(): void {
    const { steps, chunks, queued: load } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.steps = [];
    this.chunks = [];
    this.queued = { messages: 0, stderr: 0 };
    // Outside Node's shared pool, so that it can be moved and need not be copied again.
    const bytes = Buffer.allocUnsafeSlow(chunks.reduce((size, chunk) => size + chunk.length, 0));
    chunks.reduce((offset, chunk) => offset + chunk.copy(bytes, offset), 0);
    this.thread.postMessage({ steps, bytes, load } satisfies ThreadTask, [bytes.buffer]);
  }

  /** Resolves when the log is complete, or its gaps have been reported. Calls that are still running end with `reason`. */
  async close(reason: string): Promise<void> {
    this.queue({ time: Date.now(), kind: 'closed', reason });
    this.flush();
    const onSignal = (): void => {
      // SIGKILL may be next, after which nothing can be printed.
      if (!this.isFinished) warnOnce('The log is still being written. Killing the tap now loses its last calls.');
      setTimeout(() => this.finish('the tap was told to stop'), LAST_WRITE_MS);
    };
    for (const signal of STOP_SIGNALS) process.on(signal, onSignal);
    if (!this.isFinished) await new Promise<void>((resolve) => (this.onFinished = resolve));
    if (this.fault) warn(`The traffic log is incomplete: logging stopped after ${plural(this.logged, 'call')}.`);
  }

  private get isBehind(): boolean {
    return !this.isFinished && this.backlog.messages > MAX_BACKLOG;
  }

  private addLoad(kind: keyof Load, load: number): void {
    this.queued[kind] += load;
    this.backlog[kind] += load;
  }

  private release(): void {
    if (!this.isBehind) for (const callback of this.waiters.splice(0)) callback();
  }

  private finish(fault?: string): void {
    if (this.isFinished) return;
    this.isFinished = true;
    this.fault = fault;
    if (fault) warn(`Logging has stopped (${fault}). Calls still reach the server.`);
    this.release();
    this.onFinished?.();
  }

  private queue(step: Step): void {
    if (this.isFinished) return;
    this.steps.push(step);
    this.timer ??= setTimeout(() => {
      // A call is logged with the stderr of its own delivery, so that waits for what follows the last reply.
      this.timer = setTimeout(() => this.flush(), Math.max(0, this.repliedAt + LATE_STDERR_MS - Date.now()));
    }, DELAY_MS);
  }
}
