import { ConnectionError } from '../../model/servers/connection-error.js';
import { MODERN_REVISION } from '../../model/servers/revisions.js';
import { messageOf } from '../../util/errors.js';
import type { ServerTarget } from '../types.js';

/** The code with which a server that knows only 2026-07-28 refuses `initialize`. */
const TOO_OLD = '-32022';

/**
 * - `probe` asks for 2026-07-28, and goes on to `initialize` when the server refuses or stays silent.
 * - `slow-probe` waits for the answer to the probe, however long the handshake may take.
 * - `initialize` leaves the probe out, for servers and transports that it breaks.
 * - `sse` is `initialize` over the HTTP+SSE transport of 2024-11-05.
 */
export type Strategy = 'probe' | 'slow-probe' | 'initialize' | 'sse';

/** A connection that tries one strategy. */
export interface Attempt {
  /** Changes when the server is upgraded. */
  readonly mark: string;
  /** It is an older server, whose log named the probe. */
  readonly dislikesProbe: boolean;
  /** The server showed that it is there, and takes this transport. */
  readonly wasAnswered: boolean;
  connect(target: ServerTarget): Promise<this>;
  /** The strategy to try after this one failed with `error`, if any. */
  nextStrategy(error: ConnectionError, hasUrl: boolean): Strategy | undefined;
  close(): Promise<void>;
}

/** Tries one strategy after another, from the given one on. */
async function tryFrom<A extends Attempt>(
  first: Strategy,
  target: ServerTarget,
  make: (strategy: Strategy) => A,
): Promise<A> {
  const hasUrl = target.hosted ? target.hosted.kind === 'http' : !target.transport;
  let strategy: Strategy | undefined = first;
  let failure: ConnectionError | undefined;
  while (strategy) {
    const attempt: A = make(strategy);
    try {
      return await attempt.connect(target);
    } catch (error) {
      if (!(error instanceof ConnectionError)) throw error;
      // HTTP+SSE is a guess, so its failure counts only if the server turned out to speak it.
      const isGuess = strategy === 'sse' && !attempt.wasAnswered;
      // What matters then is why the probe failed.
      const isTooOld = strategy === 'initialize' && error.message.includes(TOO_OLD);
      if (!failure || (!isGuess && !isTooOld)) failure = error;
      strategy = target.protocol === MODERN_REVISION ? undefined : attempt.nextStrategy(error, hasUrl);
    }
  }
  if (!target.protocol || failure?.kind === 'unreachable') throw failure;
  throw new ConnectionError(
    'handshake-failed',
    `The protocol is pinned to ${target.protocol}. ${failure?.message}`,
    false,
  );
}

/** Finds the revision and the transport that a server speaks, or throws a `ConnectionError`. */
export async function negotiate<A extends Attempt>(target: ServerTarget, make: (strategy: Strategy) => A): Promise<A> {
  const { protocol, hosted } = target;
  if (protocol) return tryFrom(protocol === MODERN_REVISION ? 'slow-probe' : 'initialize', target, make);
  const known = await hosted?.olderServer?.recall();
  if (known) {
    const older = await tryFrom('initialize', target, make).catch((error: unknown) => {
      if (!messageOf(error).includes(TOO_OLD)) throw error;
    });
    if (older?.mark === known) return older;
    await Promise.all([older?.close(), hosted?.olderServer?.keep('')]);
  }
  const connection = await tryFrom('probe', target, make);
  if (connection.dislikesProbe) await hosted?.olderServer?.keep(connection.mark);
  return connection;
}
