// What a page and its host (`open`, or an editor) send each other, as JSON. Both ends come from one build, so none of it
// is public.
import type { SecretsHost } from '../model/secrets/find-secrets.js';
import type { ServerDescription } from '../model/servers/server-description.js';
import type { FileNews, ProjectFiles } from '../project/project-files.js';
import type { Contention, HostFrame, PageFrame, Turn } from '../transport/links/channel.js';

/** Hashes that tell a project from another one at the same path. */
export interface FolderFingerprint {
  /** The folder's creation time. */
  folder: string;
  /** The creation time of the `.git` in or above it. */
  repository?: string;
  /** The URL that it was cloned from. */
  origin?: string;
}

export interface ProjectDescription {
  /** A hash of the folder's path. */
  id: string;
  name: string;
  uri: string;
  fingerprint: FolderFingerprint;
}

/** What the watcher of the servers' source reports. A server is given by its index in the latest `servers` message. */
export type SaveEvent =
  /** These servers need a new connection. Only the page that `leads` reruns their flags. */
  | { type: 'saved'; servers: number[]; files: string[]; leads: boolean }
  /** An HTTP server's source was saved. `saved` follows once it is back. */
  | { type: 'restarting'; server: number }
  | { type: 'notice' | 'stopped'; text: string };

export interface FileApi extends Required<
  Omit<ProjectFiles, 'id' | 'name' | 'uri' | 'secrets' | 'watch' | 'readBytes'>
> {
  /** `readBytes`, in a form that JSON can carry. */
  readBase64(path: string, offset: number, length: number): Promise<string | undefined>;
}

/** The methods that a page can call with a `request`. */
export interface HostApi extends FileApi {
  findSecrets: SecretsHost['find'];
  testVariables: SecretsHost['variables'];
  /** Milliseconds since the server's code last changed. Not a time, since the page may have another clock. */
  sourceAge(server: string): Promise<number>;
  takeTurn(server: string, contention: Contention): Promise<Turn>;
  /** An edited entry comes as a `server` message first. */
  reread(server: string): Promise<void>;
  listFixture(server: string): Promise<string[]>;
  recallOlder(server: string): Promise<string | undefined>;
  keepOlder(server: string, mark: string): Promise<void>;
  /** Resolves once the channel's server has stopped. */
  closeChannel(id: string): Promise<void>;
}

export type CallHost = <M extends keyof HostApi>(method: M, ...args: Parameters<HostApi[M]>) => ReturnType<HostApi[M]>;

export type PageMessage =
  | { type: 'request'; id: string; method: keyof HostApi; args: unknown[] }
  /** Opens a channel to the server of that name, or with '' to the unnamed one. Each stdio channel is a new process. */
  | { type: 'open'; id: string; server: string; fixture?: string }
  | { type: 'frame'; id: string; frame: PageFrame }
  /** The user looks at this page, so it leads from now on. Browsers throttle the others. */
  | { type: 'focus' };

export type HostMessage =
  /** The first message. */
  | { type: 'project'; project: ProjectDescription }
  /** Replaces the list of servers. It comes later, since a config may prompt the user. `notice` says why it is empty. */
  /** New settings of one of them, for its next connection. */
  | { type: 'server'; index: number; server: ServerDescription }
  | { type: 'servers'; servers: ServerDescription[]; notice?: string }
  | { type: 'reply'; id: string; value?: unknown; error?: string }
  | { type: 'frame'; id: string; frame: HostFrame }
  | { type: 'files'; news: FileNews }
  | { type: 'saves'; event: SaveEvent };

/** Under `open`, messages travel on one WebSocket at this path. A plain GET there only checks the token. */
export const BRIDGE_PATH = '/bridge';
/** A page cannot set `Authorization` on a WebSocket, so the token follows this name in `Sec-WebSocket-Protocol`. */
export const SOCKET_PROTOCOL = 'mcp-inspector';

/** In a webview, messages travel under one key, beside its author's own. A page that has just loaded sends `hello`. */
export interface WebviewEnvelope<Message> {
  mcpInspector?: Message;
}
export type WebviewMessage = PageMessage | { type: 'hello' };
