import type { Transport } from '@modelcontextprotocol/client';
import type { Redact } from '../../model/servers/redact.js';
import type { Traffic } from '../types.js';

export const SESSION_FORGOTTEN = 'The server no longer knows this session.';

/** What a carrier reports beside the SDK's messages. */
export interface LinkEvents {
  /**
   * A message's text, before the SDK rounds its numbers or drops it as malformed. Returns what the SDK gets.
   * `requestId` names the request in whose HTTP response it came.
   */
  text(text: string, parsed?: object, requestId?: unknown): string;
  isAwaited(requestId: unknown): boolean;
  /** Something odd about the server. The log has it once. */
  note(text: string): void;
  /** Something failed, and the server may be gone. */
  doubt(): void;
  /** The server turns out to speak HTTP+SSE. */
  speaksSse(reason: string): void;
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
  /** Why the latest request did not get to the server, if it did not. */
  outage?(): string | undefined;
  /** Whether a response is awaited or being read. */
  isReceiving?(): boolean;
  /** Tells the server that the session is over. */
  farewell?(): Promise<void>;
  /** Frees what `transport.close` does not. */
  release?(): void | Promise<void>;
}
