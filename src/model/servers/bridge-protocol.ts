/** What the page that `open` serves and the bridge agree on. Both come from one build, so none of it is public. */
export const BRIDGE_ROUTES = {
  launch: '/bridge/launch',
  files: '/bridge/files',
  server: '/bridge/server',
  watch: '/bridge/watch',
  saves: '/bridge/saves',
  sourceAge: '/bridge/source-age',
} as const;

/** A page cannot set `Authorization` on a WebSocket, so there the token travels in `Sec-WebSocket-Protocol`. */
export const SOCKET_PROTOCOL = 'mcp-inspector';

export interface LaunchedServer {
  /** Absent when the server is to be called what it calls itself. */
  name?: string;
  kind: 'stdio' | 'http';
  /** The command or address, without secrets. */
  label: string;
  /** Found in a config that the user did not name: it starts only when it is used. */
  onDemand?: boolean;
  /** The command line names this one server, so it runs every record and test, whatever server those name. */
  isChosen?: boolean;
  /** The names of config entries whose settings this command lacks. It is no scratch server under any of them. */
  takenNames?: string[];
  /** SERVER for a shell, without secrets. Absent when `--name` finds it in the project's configs. */
  words?: string[];
  /** Its source is watched. `once-started` if only its config asked for that: a save then starts no idle server. */
  watch?: 'always' | 'once-started';
}

/** What a host tells of its servers' source. A server is named by its place in the host's list. */
export type SourceNews =
  /** The servers are due a new connection. Of all pages, only the one that `leads` reruns. */
  | { type: 'saved'; servers: number[]; files: string[]; leads: boolean }
  /** An HTTP server's source was saved. `saved` follows once it is back. */
  | { type: 'restarting'; server: number }
  | { type: 'notice' | 'stopped'; text: string };

/** Hashes that tell a project from another one at the same path. */
export interface FolderMarks {
  /** Of when the folder was made. */
  folder: string;
  /** Of when the `.git` in or above it was made. */
  repository?: string;
  /** Of the address that it was cloned from. */
  origin?: string;
}

export interface Launch {
  /** `id` stands for the folder's path. */
  project: { id: string; name: string; uri: string; marks: FolderMarks };
  servers: LaunchedServer[];
}

/** What `ProjectFiles.watch` tells. */
export interface FileNews {
  /** The files that may have changed. Without it, any may have: watching has begun, or a folder came or went. */
  paths?: string[];
  /** Why no more news will come. Watching has begun again when news comes without it. */
  stopped?: string;
}

/** One `ProjectFiles` call, as it travels from a page to its host. `readBytes` answers in base64. */
export type FileRequest =
  | { op: 'read' | 'list' | 'remove' | 'stat' | 'readConflict'; path: string }
  | { op: 'findSecrets'; texts: string[] }
  | { op: 'testVariables' }
  | { op: 'write'; path: string; text: string }
  | { op: 'readVersioned'; path: string; known?: string }
  | { op: 'writeIfUnchanged'; path: string; text: string; version: string }
  | { op: 'patchIfUnchanged'; path: string; patch: Patch; version: string }
  | { op: 'readBytes'; path: string; offset: number; length: number };

/** A new text, as new strings and as ranges of the old text in UTF-16 code units. */
export type Patch = (string | [from: number, to: number])[];
