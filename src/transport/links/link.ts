import type { Transport } from '@modelcontextprotocol/client';
import type { Redact } from '../../model/servers/redact.js';
import type { Traffic } from '../types.js';

export const SESSION_FORGOTTEN = 'The server no longer knows this session.';

/** What a carrier reports beside the SDK's messages. */
export interface LinkEvents {
  /** A message's text, before the SDK rounds its numbers or drops it as malformed. Returns what the SDK gets. */
  text(text: string, parsed?: object): string;
  /** Stops the connection's clocks while `action` runs. */
  waitForUser<T>(action: () => T | Promise<T>): Promise<T>;
  traffic(traffic: Traffic): void;
  /** The link is dead, and why. */
  lost(reason: string, how?: { unreachable?: boolean; permanent?: boolean }): void;
}

/** One attempt's way to a server. */
export interface Link {
  transport: Transport;
  redact: Redact;
  /** A better account of a failed handshake than the SDK's error, if the link has one. */
  diagnose?(): string | undefined;
  /** Whether the server opened an HTTP+SSE stream. */
  spokeSse?(): boolean;
  /** Tells the server that the session is over. */
  farewell?(): Promise<void>;
  /** Frees what `transport.close` does not. */
  release?(): void | Promise<void>;
}
