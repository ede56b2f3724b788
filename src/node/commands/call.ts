import { ChoiceError } from '../servers/choose-server.js';
import type { FreshServers } from '../servers/fresh-servers.js';
import { requireServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { printNote, showProgress } from '../shell/output.js';
import { INPUT_OPTION, readObject, readSending, SEND_OPTIONS } from '../shell/send.js';
import { takeTool, withServers } from '../shell/with-servers.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError } from '../usage.js';

const OPTIONS = {
  ...ROOT_OPTION,
  ...SERVER_OPTIONS,
  ...SEND_OPTIONS,
  ...INPUT_OPTION,
  meta: { type: 'string' },
} as const;

/**
 * `call` has no roots to give, and a server that asks for them after its stdin has closed waits until it is signalled.
 * So they are declared only for a tool that is not listed without them.
 */
async function findTool(servers: FreshServers, name: string): ReturnType<FreshServers['withTool']> {
  servers.declaresRoots = false;
  try {
    return await servers.withTool(name);
  } catch (error) {
    if (!(error instanceof ChoiceError)) throw error;
    await servers.close();
    servers.declaresRoots = true;
    return servers.withTool(name);
  }
}

export async function run(args: string[]): Promise<number> {
  const [toolName, line] = takeTool(parseCommandLine(args, OPTIONS));
  const { values } = line;
  if (toolName === undefined) throw new UsageError('call needs the name of a tool. The command "tools" lists them.');
  const { timeoutMs, report } = await readSending(values);
  const input = await readObject('--input', values.input);
  const meta = values.meta === undefined ? undefined : await readObject('--meta', values.meta);
  const configs = await requireServers(line, projectFiles(values.root).root, { needsKey: false });

  return withServers(configs, async (servers, signal) => {
    const { server, tool, note } = await findTool(servers, toolName);
    if (note) printNote(note);
    const outcome = await server.callTool(tool, input, { signal, timeoutMs, meta, onProgress: showProgress });
    signal.throwIfAborted();
    return report(outcome);
  });
}
