import { messageOf } from '../../util/errors.js';
import { parseHeaderLines } from '../../model/servers/header-lines.js';
import { type CommandLine, UsageError } from '../usage.js';
import type { ServerConfig } from './server-config.js';
import { REVISIONS } from '../../model/servers/revisions.js';

/** The flags of SERVER: `[--name NAME]` with `URL`, `-- COMMAND ARGS…`, or `--config FILE`. */
export const SERVER_OPTIONS = {
  name: { type: 'string' },
  config: { type: 'string' },
  env: { type: 'string', multiple: true },
  header: { type: 'string', multiple: true },
  protocol: { type: 'string' },
} as const;

type Line = CommandLine<typeof SERVER_OPTIONS>;

export const isUrl = (word: string): boolean => /^https?:\/\//i.test(word);

/** A config file, and perhaps the one server in it that is wanted. */
export interface ConfigChoice {
  file: string;
  name?: string;
}

// An error never quotes what was given, which may be a secret.
function readEnv(words: string[]): Record<string, string> {
  return Object.fromEntries(
    words.map((word) => {
      const [, name, value = ''] = /^([^=\s]+)=(.*)$/s.exec(word) ?? [];
      if (!name) throw new UsageError('--env takes NAME=VALUE.');
      return [name, value];
    }),
  );
}

export function readHeaders(words: string[], flag = '--header'): Record<string, string> {
  const isHeader = (word: string): boolean => /^\s*[\w!#$%&'*+.^`|~-]+\s*:[\t\x20-\x7e\x80-\xff]*$/.test(word);
  if (!words.every(isHeader)) throw new UsageError(`${flag} takes 'Name: value', on one line of Latin-1 characters.`);
  try {
    return parseHeaderLines(words.join('\n'));
  } catch (cause) {
    throw new UsageError(messageOf(cause), { cause });
  }
}

/** Adds `--env` to the stdio servers and `--header` to the HTTP one, over what a config gives. `--protocol` is for all. */
export function withSettings(servers: ServerConfig[], { values }: Line): ServerConfig[] {
  const env = values.env && readEnv(values.env);
  const headers = values.header && readHeaders(values.header);
  const remote = servers.filter((server) => 'url' in server);
  if (env && remote.length === servers.length) throw new UsageError('--env is for a server that is run by a command.');
  if (headers && !remote.length) throw new UsageError('--header is for a server that is reached by a URL.');
  if (headers && remote.length > 1) {
    // One server's token must not reach the others.
    throw new UsageError(
      `--header is for one server. Pick it with --name: ${remote.map(({ name }) => name).join(', ')}.`,
    );
  }
  const replaced = Object.keys(headers ?? {}).map((name) => name.toLowerCase());
  const { protocol } = values;
  if (protocol !== undefined && !REVISIONS.includes(protocol))
    throw new UsageError(`--protocol takes one of ${REVISIONS.join(', ')}, not "${protocol}".`);
  return servers.map((given) => {
    const server = protocol ? { ...given, protocol } : given;
    if (!('url' in server)) return env ? { ...server, env: { ...server.env, ...env } } : server;
    const kept = Object.entries(server.headers ?? {}).filter(([name]) => !replaced.includes(name.toLowerCase()));
    return headers ? { ...server, headers: { ...Object.fromEntries(kept), ...headers } } : server;
  });
}

/** What SERVER names, if anything. Every positional must be a URL. */
export function readServerWords(line: Line): ServerConfig | ConfigChoice | undefined {
  const { values, positionals, command } = line;
  const { name, config } = values;
  const [url] = positionals;
  const stray = positionals.find((word) => !isUrl(word));
  if (stray !== undefined) {
    throw new UsageError(
      `"${stray}" is not an http(s) URL. To run a command, put it after "--", as in: -- node server.js`,
    );
  }
  const given = positionals.length + Number(command !== undefined) + Number(config !== undefined);
  if (given > 1) throw new UsageError('Name one server: a URL, or "-- COMMAND". For several, use --config FILE alone.');
  if (name === '') throw new UsageError('--name must not be empty.');
  if (config !== undefined) return { file: config, name };
  if (url !== undefined) {
    if (!URL.canParse(url)) throw new UsageError('The server URL is not valid.');
    return withSettings([{ name, url }], line)[0];
  }
  if (!command) return undefined;
  const [program, ...args] = command;
  if (!program) throw new UsageError('"--" must be followed by the command that starts the server.');
  return withSettings([{ name, command: program, args }], line)[0];
}
