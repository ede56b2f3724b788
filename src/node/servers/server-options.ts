import type { CommandLine } from '../usage.js';
import { readConfig } from './config-file.js';
import type { ServerConfig } from './server-config.js';
import { readServerWords, type SERVER_OPTIONS } from './server-words.js';

export { isUrl, SERVER_OPTIONS } from './server-words.js';

/** The servers that the command line names; none when it names none. Every positional must be a URL. */
export async function namedServers(line: CommandLine<typeof SERVER_OPTIONS>, root: string): Promise<ServerConfig[]> {
  const named = readServerWords(line);
  if (!named) return [];
  return 'file' in named ? readConfig(named.file, root, { only: named.name }) : [named];
}
