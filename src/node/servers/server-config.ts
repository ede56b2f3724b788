import type { LaunchedServer } from '../../model/bridge-protocol.js';
import { publicUrl, type Redact, redactor, urlSecrets } from '../../model/redact.js';

interface Named {
  /** Absent when the server is to be called what it calls itself. */
  name?: string;
  /** See `LaunchedServer.onDemand`. */
  onDemand?: boolean;
}

export interface StdioConfig extends Named {
  command: string;
  args: string[];
  /** Added to our own environment. */
  env?: Record<string, string>;
  cwd?: string;
}

export interface HttpConfig extends Named {
  url: string;
  headers?: Record<string, string>;
}

export type ServerConfig = StdioConfig | HttpConfig;

export function redactorFor(config: ServerConfig): Redact {
  if ('url' in config) return redactor([...Object.values(config.headers ?? {}), ...urlSecrets(config.url)]);
  return redactor(Object.values(config.env ?? {}));
}

/** What a page may know of a server. Arguments are left out, since they often hold keys. */
export function describeServer(config: ServerConfig): LaunchedServer {
  const { name, onDemand } = config;
  return 'url' in config
    ? { name, onDemand, kind: 'http', label: publicUrl(config.url) }
    : { name, onDemand, kind: 'stdio', label: config.command };
}
