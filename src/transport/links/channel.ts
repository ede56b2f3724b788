import type { ServerDescription } from '../../model/servers/server-description.js';

/**
 * How a page reaches a server that a host (the bridge, an editor) runs or calls for it. Frames are plain JSON.
 * None of them names a command or a URL: the host decided those when it was launched.
 */
export type PageFrame =
  | { type: 'stdin'; line: string }
  | { type: 'fetch'; id: number; method: string; headers: [string, string][]; body?: string }
  | { type: 'abort'; id: number }
  /** Back-pressure: the page has handled frames whose `costOf` adds up to this. */
  | { type: 'ack'; cost: number };

export type HostFrame =
  | { type: 'started'; runDir: string }
  /** Another process of this server needs a lock that this one may hold. */
  | { type: 'wanted' }
  | { type: 'stdout'; line: string }
  /** A line for the log. `waiting` says that a sign-in began or ended; nothing times out in between. */
  | { type: 'stderr'; line: string; waiting?: boolean }
  | { type: 'head'; id: number; status: number; headers: [string, string][] }
  | { type: 'chunk'; id: number; text: string }
  | { type: 'end'; id: number; error?: string }
  /** The last frame. `unreachable` means that the server never ran, or that the host is gone. */
  | { type: 'closed'; reason: string; unreachable?: boolean; permanent?: boolean };

export interface Channel {
  send(frame: PageFrame): void;
  /** On the host's side: pauses or resumes reading the server's messages. */
  setPaused?(isPaused: boolean): void;
  /** Resolves once the server is stopped, where the carrier can tell. With `isPageGone`, running calls finish first. */
  close(isPageGone?: boolean): void | Promise<void>;
}

/** @param fixture In place of the policy's, for a stdio server. */
export type OpenChannel = (onFrame: (frame: HostFrame) => void, fixture?: string) => Channel;

/** How a process failed, perhaps for a lock that another one holds. */
export interface Contention {
  /** What it said. */
  message: string;
  /** Its run folder, if it still runs. Otherwise it did not start. */
  runDir?: string;
  /** Idle holders may be asked to stop. */
  mayEvict: boolean;
}

/** `released`: another process has stopped, so it is worth trying again. `unrelated`: no lock is to blame. */
export type Turn = 'released' | 'held' | 'unrelated';

/** Remembers a server whose log fills with errors when it is probed for 2026-07-28. The mark tells its version. */
export interface OlderServer {
  recall(): Promise<string | undefined>;
  /** An empty mark forgets it. */
  keep(mark: string): Promise<void>;
}

/** A server behind a host. Opening a `stdio` channel starts a fresh process. */
export interface HostedServer extends ServerDescription {
  /** Its index in the host's list. */
  index?: number;
  /** How many milliseconds ago its code last changed. */
  sourceAge?(): Promise<number>;
  /** For a stdio server that allows one process at a time. */
  takeTurn?(contention: Contention): Promise<Turn>;
  olderServer?: OlderServer;
  /** Has its host read its config entry again, if that was edited. */
  reread?(): Promise<void>;
  /** The paths in its fixture. */
  listFixture?(): Promise<string[]>;
  open: OpenChannel;
}
