import type { Subscribable } from '../util/emitter.js';
import type { OutputJudge } from '../model/schema/output-schema.js';
import type { JsonObject } from '../util/json/json.js';
import type { HostedServer } from './links/channel.js';

/** What the transports of both SDK lines have in common. */
export interface HostTransport {
  start(): Promise<void>;
  // Methods, and `never` below, keep both lines' message types assignable.
  send(message: object, options?: object): Promise<void>;
  close(): Promise<void>;
  onmessage?: (message: never, extra?: never) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;
}

/** How to reach a server: give `url` or `transport`. */
export interface ServerTarget {
  /** Defaults to the name that the server reports. */
  name?: string;
  /** A Streamable HTTP endpoint, or an older HTTP+SSE one. */
  url?: string | URL;
  /** Sent with every request to `url`, and never stored. */
  headers?: Record<string, string>;
  /** Supplies the tokens for `url`: the SDK's OAuth provider, or just `{ token, onUnauthorized }`. */
  // Only a shape, since the SDK's own types would make every page's project need Node's.
  authProvider?: { token(): unknown } | { tokens(): unknown };
  /** Makes a new SDK transport for each connection. */
  transport?: () => HostTransport | Promise<HostTransport>;
  /** @internal */
  hosted?: HostedServer;
  /** @internal The only protocol revision to speak. */
  protocol?: string;
}

/** One line of a connection's log. */
export type Traffic =
  | { kind: 'sent' | 'received'; message: JsonObject; source?: string; isExpected?: boolean }
  /** A `note` is a normal step, or something odd about the server that did no harm. */
  | { kind: 'stderr' | 'noise' | 'note' | 'error'; text: string };

export interface ServerInfo {
  name?: string;
  title?: string;
  version?: string;
  protocolVersion?: string;
  capabilities: JsonObject;
  instructions?: string;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

export interface RequestOptions {
  signal?: AbortSignal;
  /** How long the server may stay silent. Progress restarts the wait. */
  timeoutMs?: number;
  onProgress?: (progress: Progress) => void;
  /** Where a task is optional: whether to ask for one, or on 2026-07-28 whether to allow one. */
  asTask?: boolean;
  /** After a success, it does not wait for late lines of stderr. */
  isHurried?: boolean;
  /** Each of its events restarts the timeout, as progress does. */
  keepAlive?: Subscribable;
  /** Sent in a call's `_meta`, so that a backend which records the call can give it the same id. */
  callId?: string;
  /** More of a call's `_meta`. */
  meta?: JsonObject;
}

/** A question from the server to the user: `elicitation/create`, `sampling/createMessage` or `roots/list`. */
export interface ServerRequest {
  method: string;
  params: JsonObject;
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
  /** For a page to visit: accepting sends the call again, so it should wait until the user is done there. */
  resumes?: 'first' | 'again';
}

export interface ConnectionHooks {
  onTraffic?: (traffic: Traffic) => void;
  onNotification?: (method: string, params: JsonObject) => void;
  /** Without it, the client declares no elicitation, sampling or roots. */
  onRequest?: (request: ServerRequest) => Promise<JsonObject>;
  /** True unless given. */
  declaresRoots?: boolean;
  /** Checks a result against its tool's `outputSchema`. */
  judgeOutput: OutputJudge;
  /** How many requests now wait for the user to sign in through the host. */
  onSignIns?: (waiting: number) => void;
  /** Another process needs this one's lock, and no call is running. Without it, that process waits for the close. */
  onWanted?: () => void;
  /** No other process is asked to stop, if one holds the server's lock. */
  evictsNobody?: boolean;
  /** In place of the policy's, for a stdio server. */
  fixture?: string;
  /** The connection ended by itself. */
  onLost?: (reason: string) => void;
  /** How often an HTTP server that holds no stream open is checked. Without it, only after a failure. */
  heartbeatMs?: number;
  /** Gives up on connecting. */
  signal?: AbortSignal;
  /** How long the server may take to start and initialize: 60 s unless given. */
  handshakeTimeoutMs?: number;
}

export const LIST_METHODS = {
  tools: 'tools/list',
  prompts: 'prompts/list',
  resources: 'resources/list',
  resourceTemplates: 'resources/templates/list',
} as const;

export type ListKind = keyof typeof LIST_METHODS;

export interface Listing<T = JsonObject> {
  items: T[];
  /** What was wrong with the server's pages. The good items are listed all the same. */
  faults: string[];
  /** How long the server says that the list stays fresh. */
  ttlMs?: number;
}
