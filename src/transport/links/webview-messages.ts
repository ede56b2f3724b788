import type { FileNews, FileRequest, Launch, LaunchedServer, SourceNews } from '../../model/servers/bridge-protocol.js';
import type { HostFrame, PageFrame } from './channel.js';

/** What a webview and its extension host say to each other. Both come from one build, so none of it is public. */
export type PageMessage =
  | { type: 'hello' }
  | { type: 'file'; id: string; request: FileRequest }
  | { type: 'open'; id: string; server: string }
  | { type: 'frame'; id: string; frame: PageFrame }
  | { type: 'source-age'; id: string; server: number }
  | { type: 'close'; id: string };

export type HostMessage =
  | { type: 'project'; project: Launch['project'] }
  /** Apart from `project`, since reading a config may wait for the user. `notice` says why there are none. */
  | { type: 'servers'; servers: (LaunchedServer & { name: string })[]; notice?: string }
  | { type: 'frame'; id: string; frame: HostFrame }
  | { type: 'files'; news: FileNews }
  | { type: 'saves'; news: SourceNews }
  /** The answer to `file`, `source-age` or `close`. */
  | { type: 'done'; id: string; value?: unknown; error?: string };

/** Ours travel under one key, so that they can share a webview with its author's messages. */
export const wrap = (message: PageMessage | HostMessage): unknown => ({ mcpInspector: message });

export const unwrap = <T extends PageMessage | HostMessage>(data: unknown): T | undefined =>
  (data as { mcpInspector?: T } | null | undefined)?.mcpInspector;
