import type { LaunchedServer } from '../../model/servers/bridge-protocol.js';
import { publicUrl, type Redact, redactor, urlSecrets } from '../../model/servers/redact.js';
import { splitCredentials } from '../../transport/links/credentials.js';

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

/** For an authorization server that does not register clients by itself. */
export interface OAuthConfig {
  clientId?: string;
  clientSecret?: string;
  /** The https address of a client ID metadata document. */
  clientMetadataUrl?: string;
  /** The port in the registered redirect URI, `http://127.0.0.1:PORT/callback`. */
  callbackPort?: number;
}

export interface HttpConfig extends Named {
  url: string;
  headers?: Record<string, string>;
  oauth?: OAuthConfig;
}

export type ServerConfig = StdioConfig | HttpConfig;

export function redactorFor(config: ServerConfig): Redact {
  if (!('url' in config)) return redactor(Object.values(config.env ?? {}));
  const { url, headers = {}, oauth } = config;
  // A password in the URL travels as a Basic header, and may be quoted in that form.
  const basic = new URL(url).password && splitCredentials(url, {}).headers.get('authorization');
  return redactor([...Object.values(headers), ...urlSecrets(url), basic ?? '', oauth?.clientSecret ?? '']);
}

/** What a page may know of a server. Arguments are left out, since they often hold keys. */
export function describeServer(config: ServerConfig): LaunchedServer {
  const { name, onDemand } = config;
  return 'url' in config
    ? { name, onDemand, kind: 'http', label: publicUrl(config.url) }
    : { name, onDemand, kind: 'stdio', label: config.command };
}
