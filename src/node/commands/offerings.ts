// The commands for resources and prompts.
import { outputText } from '../../model/calls/content.js';
import { GET_PROMPT, READ_RESOURCE } from '../../model/calls/reads.js';
import type { OtherList } from '../../model/definitions/changes.js';
import { listOf } from '../../model/definitions/subschemas.js';
import { oneLine } from '../../util/format.js';
import { isObject, stringifyJson } from '../../util/json/json.js';
import { argumentsOf, type Offering, offeringsOf, serverOffering } from '../servers/offerings.js';
import { requireServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { columns, print, printNote } from '../shell/output.js';
import { INPUT_OPTION, readObject, readSending, SEND_OPTIONS } from '../shell/send.js';
import { takeTool, withServers } from '../shell/with-servers.js';
import { printable } from '../terminal.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError } from '../usage.js';

const OPTIONS = { ...ROOT_OPTION, ...SERVER_OPTIONS };

function cellsOf(offering: Offering): string[] {
  const { list, key, item } = offering;
  const about = oneLine(String(item.description ?? item.title ?? (list === 'prompts' ? '' : (item.name ?? ''))), 80);
  return [key, list === 'prompts' ? `(${argumentsOf(offering)})` : String(item.mimeType ?? ''), about];
}

async function show(lists: OtherList[], args: string[]): Promise<number> {
  const line = parseCommandLine(args, { ...OPTIONS, json: { type: 'boolean' } });
  const configs = await requireServers(line, projectFiles(line.values.root).root, { needsKey: false });
  return withServers(configs, async (fresh) => {
    const { servers, faults: failures } = await fresh.all();
    const { found, faults } = await offeringsOf(servers, lists);
    const hasSeveral = servers.length + failures.length > 1;
    [...failures, ...faults].forEach(printNote);
    const itemsOf = (list: OtherList): object[] =>
      found
        .filter((it) => it.list === list)
        .map(({ item, server }) => (hasSeveral ? { ...item, server: server.name } : item));
    if (line.values.json) await print(stringifyJson(Object.fromEntries(lists.map((list) => [list, itemsOf(list)])), 2));
    else if (found.length)
      await print(printable(columns(found.map((it) => [...(hasSeveral ? [it.server.name] : []), ...cellsOf(it)]))));
    else if (!faults.length) printNote(`There are no ${lists[0]}.`);
    return failures.length || faults.length ? 1 : 0;
  });
}

export const resources = (args: string[]): Promise<number> => show(['resources', 'resourceTemplates'], args);
export const prompts = (args: string[]): Promise<number> => show(['prompts'], args);

export async function read(args: string[]): Promise<number> {
  const parsed = parseCommandLine(args, { ...OPTIONS, ...SEND_OPTIONS });
  // The first word, since a resource's URI may be an http one too.
  const [uri, ...positionals] = parsed.positionals;
  if (uri === undefined) throw new UsageError('read needs a URI. The command "resources" lists them.');
  const { timeoutMs, report } = await readSending(parsed.values);
  const configs = await requireServers({ ...parsed, positionals }, projectFiles(parsed.values.root).root, {
    needsKey: false,
  });
  return withServers(configs, async (fresh, signal) => {
    const server = await serverOffering(fresh, 'resource', uri);
    return report(await server.callTool(READ_RESOURCE, { uri }, { signal, timeoutMs }));
  });
}

export async function prompt(args: string[]): Promise<number> {
  const [name, line] = takeTool(parseCommandLine(args, { ...OPTIONS, ...SEND_OPTIONS, ...INPUT_OPTION }));
  if (name === undefined) throw new UsageError('prompt needs a name. The command "prompts" lists them.');
  const { timeoutMs, report } = await readSending(line.values);
  const input = await readObject('--input', line.values.input);
  const configs = await requireServers(line, projectFiles(line.values.root).root, { needsKey: false });
  return withServers(configs, async (fresh, signal) => {
    const server = await serverOffering(fresh, 'prompt', name);
    const outcome = await server.callTool(GET_PROMPT, { name, arguments: input }, { signal, timeoutMs });
    const messages = listOf(outcome.sentResult?.messages).filter(isObject);
    return report(
      outcome,
      messages.map(({ role, content }) => `${String(role)}: ${outputText({ output: [content] })}`).join('\n'),
    );
  });
}
