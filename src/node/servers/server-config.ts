import type { ServerDescription } from '../../model/servers/server-description.js';
import { redactor } from '../../model/secrets/redactor.js';
import { publicUrl } from '../../model/servers/redact.js';
import { RUN_FOLDER_PREFIX } from '../../model/product.js';
import { mergeVariables } from './environment.js';

/** Files, folders or globs, which are relative to `folder`. */
export interface WatchPatterns {
  folder: string;
  patterns: string[];
}

interface CommonConfig extends Omit<ServerDescription, 'kind' | 'label' | 'watch' | 'usesRunFolder'> {
  /** Why its entry cannot be used. Such a server is never started, and its `command` only labels it. */
  fault?: string;
  /** The answers to the password inputs that its entry uses, in any field. */
  secrets?: string[];
  /** The project's folder, which holds its policy and `.env*` files. */
  root?: string;
  /** For a command that runs for long: when it read its configs, and each file with its `entryText`. */
  kept?: { readAt: number; entries: [file: string, text: string][] };
  /** The project has other servers, so this one may not use all of its code. */
  hasSiblings?: boolean;
  /** Its entry's `dev.watch`. */
  watch?: WatchPatterns;
}

export interface StdioConfig extends CommonConfig {
  command: string;
  args: string[];
  /** Added to our own environment. */
  env?: Record<string, string>;
  /** Changes that the config's program makes to our environment first. Undefined removes a variable. None is secret. */
  inherited?: Record<string, string | undefined>;
  cwd?: string;
  /** A test's, in place of the policy's. */
  fixture?: string;
}

/** How to sign in, where discovery and self-registration are not enough. */
export interface OAuthConfig {
  clientId?: string;
  clientSecret?: string;
  /** In PEM or JWK form. It signs in with client credentials, in place of a secret. */
  privateKey?: string;
  /** What `privateKey` signs with. By default, the usual one for its kind. */
  algorithm?: string;
  /** By default, client credentials are used with a key, and with a secret where no browser opens. */
  grantType?: string;
  /** The https address of a client ID metadata document. */
  clientMetadataUrl?: string;
  /** Where the authorization server describes itself, in place of what the MCP server says. */
  authServerMetadataUrl?: string;
  /** The only scopes to ask for, separated by spaces. */
  scopes?: string;
  /** On loopback. By default it is `http://127.0.0.1/callback`, on a free port. */
  redirectUri?: string;
  /** Replaces the port in `redirectUri`. */
  callbackPort?: number;
}

export interface HttpConfig extends CommonConfig {
  url: string;
  /** Requests for `url` go to this socket or pipe. */
  socketPath?: string;
  headers?: Record<string, string>;
  oauth?: OAuthConfig;
}

export type ServerConfig = StdioConfig | HttpConfig;

/** What a stdio server's process gets. */
export const environmentOf = ({ inherited, env }: Pick<StdioConfig, 'inherited' | 'env'>): NodeJS.ProcessEnv =>
  mergeVariables(process.env, inherited, env);

function labelOf({ url, socketPath, headers = {}, secrets }: HttpConfig): string {
  if (socketPath) return socketPath;
  return redactor({ named: Object.entries(headers), url, inherited: process.env, secrets })(publicUrl(url), 'result');
}

const usesRunFolder = ({ args, env, cwd }: StdioConfig): boolean =>
  JSON.stringify([args, env, cwd]).includes(RUN_FOLDER_PREFIX);

/** The one argument that cannot be a key: a file of code, a runner's package, or Python's module. */
function scriptOf({ command, args }: StdioConfig): string | undefined {
  const isRunner = /\b(npx|uvx|bunx|pnpx)(\.\w+)?$/.test(command);
  const [first, second] = args.filter((word) => !/^(-y|--yes|-q|--no-install)$/.test(word));
  const named = isRunner ? first : first === '-m' ? second : undefined;
  if (named && /^[@\w][\w@./-]*$/.test(named)) return named;
  return args.find((word) => /^(?!-)(?!.*(=|:\/\/)).*\.([cm]?[jt]s|py|rb|php|jar|dll|sh)$/.test(word));
}

/** What a page may know of a server. A label has no arguments, since they often hold keys. */
export function describeServer(config: ServerConfig): ServerDescription {
  const { name, onDemand, isChosen, takenNames, words, protocol } = config;
  const shared = { name, onDemand, isChosen, takenNames, words, protocol };
  return 'url' in config
    ? { ...shared, kind: 'http', label: labelOf(config) }
    : {
        ...shared,
        kind: 'stdio',
        label: config.command,
        script: scriptOf(config),
        ...(usesRunFolder(config) && { usesRunFolder: true }),
      };
}
