import type { Transport } from '@modelcontextprotocol/client';
import type { Redact } from '../../model/servers/redact.js';
import type { Traffic } from '../types.js';

export const SESSION_FORGOTTEN = 'The server no longer knows this session.';

/** What a link reports besides the SDK's messages. */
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
  checkHealth(): void;
  /** The server turns out to speak HTTP+SSE. */
  speaksSse(reason: string): void;
  /** Pauses the connection's deadlines while `action` runs. */
  waitForUser<T>(action: () => T | Promise<T>): Promise<T>;
  /** See `ConnectionHooks.onSignIns`. */
  signIns(waiting: number): void;
  traffic(traffic: Traffic): void;
  /** See `ConnectionHooks.onWanted`. */
  wanted(): void;
  /** The link is dead, and why. */
  lost(reason: string, how?: { unreachable?: boolean; permanent?: boolean }): void;
}

/** What has been seen of a server's HTTP responses. */
export interface HttpState {
  /** Whether the server opened an HTTP+SSE stream. */
  sawEndpoint: boolean;
  /** Why the handshake failed, when the last response tells more than the SDK's error. */
  diagnosis?: string;
  /** Why the latest request did not get to the server, if it did not. */
  outage?: string;
  /** How many responses are awaited or being read. */
  receiving: number;
}

/** The transport for one attempt to connect, and what it knows beyond the SDK's interface. */
export interface Link {
  /** That of a stdio server knows its process's run folder. */
  transport: Transport & { runDir?: string };
  /** Absent if the link has no secrets. A host hides its own before it sends a frame. */
  redact?: Redact;
  http?: HttpState;
  /** Tells the server that the session is over. */
  endSession?(): Promise<void>;
  /** Frees what `transport.close` does not. */
  release?(): void | Promise<void>;
}
