export type ConnectionFault = 'no-servers' | 'unreachable' | 'handshake-failed' | 'invalid-response';

/** Why a server cannot be used. The message is for the user and holds no secret. */
export class ConnectionError extends Error {
  override name = 'ConnectionError';

  constructor(
    readonly kind: ConnectionFault,
    message: string,
    /** Whether trying again unchanged could help. */
    readonly transient = kind === 'unreachable',
  ) {
    super(message);
  }
}
