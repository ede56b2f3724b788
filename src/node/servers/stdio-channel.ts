import { stripVTControlCharacters } from 'node:util';
import { LATE_STDERR_MS } from '../../transport/wire/call-logs.js';
import type { Channel, HostFrame, PageFrame } from '../../transport/links/channel.js';
import { MAX_MESSAGE_BYTES, TOO_LARGE } from '../../transport/wire/limits.js';
import { redactMessage } from '../../transport/wire/redact-message.js';
import { redactorFor } from '../secrets/server-redactor.js';
import { LineSplitter, MAX_STDERR_LINE_BYTES } from './lines.js';
import { describeExit, describeSpawnError, hasExited } from './process-tree.js';
import type { StdioConfig } from './server-config.js';
import { DRAIN_MS, predecessorOf, ServerProcess } from './server-process.js';

/** What `node --watch` and nodemon print when the server has crashed. They do not exit. */
const WATCHER_WAITS = /^Failed running '|^\[nodemon\] app crashed/;

/** A write to a server that is exiting fails too. Then its exit is the cause to report. */
const EXITING_MS = 1000;

/** Starts a fresh process for the server, once none of its earlier ones is stopping. Closing the channel stops it. */
export class StdioChannel implements Channel {
  private server?: ServerProcess;
  /** What was sent before the process started. */
  private readonly waiting: PageFrame[] = [];
  private closing?: Promise<void>;
  private hasEnded = false;
  /** Passes on the last output, and says how the process ended. */
  private reportExit = (): void => this.emit({ type: 'closed', reason: 'The server was stopped before it started.' });

  constructor(
    private readonly config: StdioConfig,
    private readonly onFrame: (frame: HostFrame) => void,
  ) {
    this.startWhenFree();
  }

  send(frame: PageFrame): void {
    const stdin = this.server?.child.stdin;
    if (!stdin) this.waiting.push(frame);
    else if (frame.type === 'stdin' && stdin.writable) stdin.write(`${frame.line}\n`);
  }

  setPaused(isPaused: boolean): void {
    // A server that is stopping must not block on its output, and what it wrote before it ended is always read.
    if (isPaused && !this.server?.isStopping) this.server?.child.stdout.pause();
    else this.server?.child.stdout.resume();
  }

  close(): Promise<void> {
    return (this.closing ??= Promise.resolve(this.server?.stop()).then(() => this.reportExit()));
  }

  private startWhenFree(): void {
    if (this.closing) return;
    const predecessor = predecessorOf(this.config);
    if (predecessor) return void predecessor.then(() => this.startWhenFree());
    try {
      const warn = (line: string): void => this.emit({ type: 'stderr', line });
      this.server = new ServerProcess(this.config, warn, () => this.emit({ type: 'wanted' }));
      this.listen(this.server);
    } catch (error) {
      // No channel sends a frame before it has been returned.
      return void setImmediate(() => this.failToStart(error));
    }
    for (const frame of this.waiting.splice(0)) this.send(frame);
  }

  private listen({ child, folder }: ServerProcess): void {
    const redact = redactorFor(this.config);
    const stdout = new LineSplitter((line) => {
      this.emit({ type: 'stdout', line: redactMessage(line, redact) });
      // Its last words come through the other pipe.
      if (line.length < 1000 && WATCHER_WAITS.test(stripVTControlCharacters(line)))
        setTimeout(() => this.abandon('The server crashed, and its watcher waits for a save.'), LATE_STDERR_MS);
    });
    const stderr = new LineSplitter((line) => this.emit({ type: 'stderr', line: redact(line) }), MAX_STDERR_LINE_BYTES);
    child.once('spawn', () => this.emit({ type: 'started', runDir: folder }));
    child.on('error', (error) => this.failToStart(error));
    child.stdin.on('error', ({ message }) => {
      const line = `Cannot write to the server: ${message}`;
      setTimeout(() => hasExited(child) || this.emit({ type: 'stderr', line }), EXITING_MS).unref();
    });
    child.stdout.on('data', (chunk: Buffer) => {
      if (this.hasEnded) return;
      stdout.push(chunk);
      if (stdout.buffered > MAX_MESSAGE_BYTES) this.abandon(TOO_LARGE);
    });
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk));

    this.reportExit = () => {
      if (this.hasEnded) return;
      stdout.flush();
      stderr.flush();
      this.emit({ type: 'closed', reason: describeExit(child) });
    };
    // A crash is reported at once, even if the server's children still hold the pipes during their grace period.
    const reportCrash = (): void => void (this.closing || this.reportExit());
    child.once('close', reportCrash);
    child.once('exit', () => setTimeout(() => setImmediate(reportCrash), DRAIN_MS).unref());
  }

  private abandon(reason: string): void {
    void this.close();
    this.emit({ type: 'closed', reason });
  }

  private failToStart(error: unknown): void {
    const reason = redactorFor(this.config)(describeSpawnError(this.config.command, error));
    this.emit({ type: 'closed', reason, unreachable: true, permanent: true });
  }

  private emit(frame: HostFrame): void {
    if (this.hasEnded) return;
    this.hasEnded = frame.type === 'closed';
    this.onFrame(frame);
  }
}
