import { stopSignal } from '../system.js';
import { ChoiceError } from '../servers/choose-server.js';
import { FreshServers } from '../servers/fresh-servers.js';
import type { ServerConfig } from '../servers/server-config.js';
import { isUrl } from '../servers/server-words.js';
import { UsageError } from '../usage.js';
import { showTraffic } from './output.js';

/** Takes TOOL off a command line. What is left of its positionals belongs to SERVER. */
export function takeTool<L extends { positionals: string[] }>(line: L): [tool: string | undefined, rest: L] {
  const index = line.positionals.findIndex((word) => !isUrl(word));
  return [line.positionals[index], { ...line, positionals: line.positionals.filter((_word, at) => at !== index) }];
}

/** Runs a command's work on its servers. What they print goes to stderr unless `isQuiet`, and Ctrl+C stops them. */
export async function withServers(
  configs: ServerConfig[],
  work: (servers: FreshServers, signal: AbortSignal) => Promise<number>,
  { isQuiet = false } = {},
): Promise<number> {
  const signal = stopSignal();
  try {
    const hooks = { signal, onTraffic: isQuiet ? undefined : showTraffic };
    return await FreshServers.use(configs, hooks, (servers) => work(servers, signal));
  } catch (cause) {
    signal.throwIfAborted();
    if (!(cause instanceof ChoiceError)) throw cause;
    throw new UsageError(cause.message.replace('Name the "server" to use', 'Pick one with --name'), { cause });
  }
}
