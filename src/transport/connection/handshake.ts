import { ConnectionError } from '../../model/servers/connection-error.js';
import { isObject } from '../../util/json/json.js';
import type { Deadline, Deadlines } from './deadline.js';
import { httpStatusOf } from './failures.js';
import { mayBeSse } from '../links/http-status.js';
import type { Exchange } from '../wire/wire.js';
import type { Strategy } from './negotiate.js';

export const HANDSHAKE_TIMEOUT_MS = 60_000;
/** Some older servers ignore a method that they do not know. */
const PROBE_TIMEOUT_MS = 5000;
/** A server of another kind may open a stream too, and never announce an endpoint on it. */
const SSE_ENDPOINT_TIMEOUT_MS = 10_000;
const UNSUPPORTED_VERSION = -32022;

/** Tracks one attempt to connect, and picks the next strategy if it fails. */
export class Handshake {
  timedOut = false;
  private readonly deadline: Deadline;
  /** Runs until `initialize` is sent. */
  private probeDeadline?: Deadline;
  private probeSkipped = false;
  private initialize?: 'sent' | 'answered';
  private wasOnlySlow = false;
  private wantsSse = false;
  private ended = false;
  private status?: number;

  constructor(
    readonly strategy: Strategy,
    private readonly deadlines: Deadlines,
    private readonly timeoutMs: number,
    private readonly abort: (error: ConnectionError) => void,
  ) {
    const expire = (message: string): void => {
      this.timedOut = true;
      abort(new ConnectionError('handshake-failed', message));
    };
    this.deadline = deadlines.start(timeoutMs, expire);
    if (strategy === 'sse') this.probeDeadline = deadlines.start(SSE_ENDPOINT_TIMEOUT_MS, expire);
  }

  /** See `Follow`. */
  follow(method: unknown, skip: () => void): Exchange | undefined {
    if (method === 'server/discover') return this.followProbe(skip);
    return method === 'initialize' ? this.followInitialize() : undefined;
  }

  /** Ends this attempt, since the server showed that it speaks HTTP+SSE. */
  switchToSse(reason: string): void {
    if (this.ended || this.strategy === 'sse') return;
    this.wantsSse = true;
    this.abort(new ConnectionError('handshake-failed', reason));
  }

  end(error?: unknown): void {
    this.ended = true;
    this.status = httpStatusOf(error);
    this.deadline.stop();
    this.probeDeadline?.stop();
  }

  /** The strategy to try after this one failed with `error`, if any. */
  next(error: ConnectionError, hasUrl: boolean): Strategy | undefined {
    if (this.wasOnlySlow) return 'slow-probe';
    if (this.wantsSse) return 'sse';
    // An HTTP+SSE server need not allow a POST to its stream's URL, and in a page that looks like no server at all.
    const mayBeCors = error.kind === 'unreachable' && error.transient && this.initialize === 'sent' && !this.status;
    if (mayBeCors && hasUrl && this.strategy === 'probe') return 'sse';
    const isFinal = error.kind === 'unreachable' && !(error.transient && hasUrl);
    // Another attempt would ask for the sign-in again.
    const isRefused = (this.status === 401 || this.status === 403) && (this.deadlines.hasWaited || !hasUrl);
    if (isFinal || isRefused || this.timedOut || this.initialize === 'answered') return undefined;
    if (this.strategy === 'sse') return undefined;
    if (hasUrl && this.initialize) return error.kind !== 'unreachable' && mayBeSse(this.status) ? 'sse' : undefined;
    // A process that the probe broke may exit at once, or on its next line. A firewall may deny it, or cut it off.
    return this.strategy === 'probe' ? 'initialize' : undefined;
  }

  private followProbe(skip: () => void): Exchange {
    this.probeDeadline?.stop();
    if (this.strategy === 'probe') {
      this.probeDeadline = this.deadlines.start(Math.min(PROBE_TIMEOUT_MS, this.timeoutMs / 2), () => {
        this.probeSkipped = true;
        skip();
      });
    }
    return {
      shared: true,
      isProbe: true,
      fail: skip,
      reply: ({ result }) => {
        if (isObject(result) && Array.isArray(result.supportedVersions)) this.sawNewerServer();
      },
    };
  }

  private followInitialize(): Exchange {
    this.probeDeadline?.stop();
    this.initialize = 'sent';
    return {
      shared: true,
      fail: ({ error }) => this.abort(new ConnectionError('invalid-response', `${error?.message}`)),
      reply: ({ error }) => {
        this.initialize = 'answered';
        if (isObject(error) && error.code === UNSUPPORTED_VERSION) this.sawNewerServer();
      },
    };
  }

  /** If its silence was read as an older server's, our `initialize` is on its way and would fail or settle the older era. */
  private sawNewerServer(): void {
    if (!this.probeSkipped || this.ended) return;
    this.wasOnlySlow = true;
    this.abort(new ConnectionError('handshake-failed', 'The server answered the version probe late.'));
  }
}
