/** What the page that `open` serves and the bridge agree on. Both come from one build, so none of it is public. */
export const BRIDGE_ROUTES = { launch: '/bridge/launch', files: '/bridge/files', server: '/bridge/server' } as const;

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
}

export interface Launch {
  project: { id: string; name: string };
  servers: LaunchedServer[];
}

/** One `ProjectFiles` call, as it travels from a page to its host. `readBytes` answers in base64. */
export type FileRequest =
  | { op: 'read' | 'list' | 'remove' | 'stat'; path: string }
  | { op: 'write'; path: string; text: string }
  | { op: 'readBytes'; path: string; offset: number; length: number };
