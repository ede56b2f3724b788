import { RUN_FOLDER_PREFIX } from '../../model/product.js';
import { listChoices } from '../../util/text/nearest.js';
import { splitCommand } from '../configs/config-entry.js';
import { projectServerNames } from '../configs/project-servers.js';
import { RUN_VARIABLES } from '../servers/run-folder.js';
import type { ServerConfig } from '../servers/server-config.js';
import { isUrl, requireServers, type SERVER_OPTIONS, serversFor } from '../servers/server-options.js';
import { type CommandLine, UsageError } from '../usage.js';

type Line = CommandLine<typeof SERVER_OPTIONS>;

const RUN_FOLDER = /\$\{(?:env:)?MCP_INSPECTOR_RUN_DIR\}|\$MCP_INSPECTOR_RUN_DIR\b/g;

/** It is another version of the candidate, so it gets that one's name, variables, folder and fixture. */
function baseOfCommand(words: string[], candidate: ServerConfig, root: string): ServerConfig {
  const [command = '', ...args] = words.map((word) =>
    word.replace(RUN_FOLDER, () => RUN_VARIABLES.MCP_INSPECTOR_RUN_DIR).replaceAll('${workspaceFolder}', () => root),
  );
  const { name, protocol } = candidate;
  if ('url' in candidate) return { name, root, protocol, command, args, takenNames: name === undefined ? [] : [name] };
  const namesRunFolder = (list: string[]): boolean => list.some((word) => word.includes(RUN_FOLDER_PREFIX));
  if (namesRunFolder(candidate.args) && !namesRunFolder(args))
    throw new UsageError(
      "The candidate's arguments name its run folder, and --base does not, so they would work on other data. Write ${MCP_INSPECTOR_RUN_DIR} there, in single quotes.",
    );
  return { ...candidate, command, args };
}

/** The two servers of a `compare`. */
export async function chooseVersions(
  line: Line,
  given: string,
  root: string,
): Promise<{ base: ServerConfig; candidate: ServerConfig }> {
  const { config, name, protocol } = line.values;
  const listedIn = (values: Line['values']): Promise<ServerConfig[]> => serversFor({ values, positionals: [] }, root);
  const inFile = config === undefined ? [] : await listedIn({ config, protocol });
  const names = [...inFile.flatMap((it) => it.name ?? []), ...(await projectServerNames(root))];
  const [named] = !names.includes(given)
    ? []
    : await listedIn({ name: given, protocol, ...(inFile.some((it) => it.name === given) && { config }) });
  const isTyped = line.command !== undefined || line.positionals.length > 0 || name !== undefined;
  const all = (await requireServers(line, root)).filter(({ fault }) => !fault);
  const [candidate, other] = all.filter((it) => isTyped || all.length === 1 || it.name !== named?.name) as [
    ServerConfig,
    ServerConfig?,
  ];
  if (other)
    throw new UsageError(`compare takes one candidate. Pick it with --name: ${all.map((it) => it.name).join(', ')}.`);
  if (named) return { base: named, candidate };
  if (isUrl(given)) {
    if (!URL.canParse(given)) throw new UsageError('The URL of --base is not valid.');
    // One server's token must not reach another.
    const isSameOrigin = 'url' in candidate && new URL(candidate.url).origin === new URL(given).origin;
    return { base: { ...(isSameOrigin && candidate), name: candidate.name, root, protocol, url: given }, candidate };
  }
  if (/^[\w-]+$/.test(given) && names.length) {
    throw new UsageError(
      `--base names no server: "${given}". For a program with no arguments, give its path.${listChoices(given, names, 'servers')}`,
    );
  }
  return { base: baseOfCommand(splitCommand(given), candidate, root), candidate };
}
