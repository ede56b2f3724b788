import { type CommandLine, UsageError } from '../usage.js';
import type { ServerConfig } from './server-config.js';

/** The flags of SERVER: `[--name NAME]` with `URL`, `-- COMMAND ARGS…`, or `--config FILE`. */
export const SERVER_OPTIONS = { name: { type: 'string' }, config: { type: 'string' } } as const;

export const isUrl = (word: string): boolean => /^https?:\/\//i.test(word);

/** A config file, and perhaps the one server in it that is wanted. */
export interface ConfigChoice {
  file: string;
  name?: string;
}

/** What SERVER names, if anything. Every positional must be a URL. */
export function readServerWords(line: CommandLine<typeof SERVER_OPTIONS>): ServerConfig | ConfigChoice | undefined {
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
  if (name !== undefined && !given) throw new UsageError('--name goes with a URL, "-- COMMAND" or --config FILE.');
  if (name === '') throw new UsageError('--name must not be empty.');
  if (config !== undefined) return { file: config, name };
  if (url !== undefined) {
    if (!URL.canParse(url)) throw new UsageError('The server URL is not valid.');
    return { name, url };
  }
  if (!command) return undefined;
  const [program, ...args] = command;
  if (!program) throw new UsageError('"--" must be followed by the command that starts the server.');
  return { name, command: program, args };
}
