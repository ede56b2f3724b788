import { oneLine } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { declaredHints, HINT_LABELS } from '../../model/definitions/hints.js';
import { parametersOf } from '../../model/definitions/parameters.js';
import { summarize } from '../../model/definitions/summary.js';
import type { Tool } from '../../model/types.js';
import { requireServers, SERVER_OPTIONS } from '../servers/server-options.js';
import { columns, print, printNote } from '../shell/output.js';
import { takeTool, withServers } from '../shell/with-servers.js';
import { printable } from '../terminal.js';
import { parseCommandLine, projectFiles, ROOT_OPTION } from '../usage.js';

/** `server` is there when several are listed. */
type Listed = Tool & { server?: string };

function row(tool: Listed): string[] {
  const { name, parameters = '', hints, description = '' } = summarize(tool);
  const cells = [name, `(${parameters})`, `${hints ? `[${hints}] ` : ''}${description}`];
  return tool.server === undefined ? cells : [tool.server, ...cells];
}

function details({ name, description, annotations, inputSchema, outputSchema }: Tool): string {
  const hints = declaredHints(annotations).map((hint) => HINT_LABELS[hint].toLowerCase());
  const parameters = parametersOf(inputSchema).map((parameter) => [
    `  ${parameter.name}${parameter.required ? '' : '?'}`,
    parameter.type,
    oneLine(parameter.description, 1000),
  ]);
  return [
    hints.length ? `${name} [${hints.join(', ')}]` : name,
    typeof description === 'string' && description,
    parameters.length && `Parameters:\n${columns(parameters)}`,
    `Input schema: ${stringifyJson(inputSchema, 2)}`,
    outputSchema && `Output schema: ${stringifyJson(outputSchema, 2)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export async function run(args: string[]): Promise<number> {
  const parsed = parseCommandLine(args, { ...ROOT_OPTION, ...SERVER_OPTIONS, json: { type: 'boolean' } });
  const [toolName, line] = takeTool(parsed);
  const configs = await requireServers(line, projectFiles(line.values.root).root, { needsKey: false });
  const show = (tools: Listed[], text: string): Promise<void> =>
    print(line.values.json ? stringifyJson({ tools }, 2) : printable(text));
  return withServers(configs, async (fresh) => {
    if (toolName !== undefined) {
      const { tool, note } = await fresh.withTool(toolName, { onlyLooks: true });
      if (note) printNote(note);
      await show([tool], details(tool));
      return 0;
    }
    const { servers, faults } = await fresh.all();
    const tools = servers.flatMap(({ name, tools }) =>
      servers.length + faults.length > 1 ? tools.map((tool) => ({ ...tool, server: name })) : tools,
    );
    [...faults, ...servers.flatMap((server) => server.faults)].forEach(printNote);
    if (tools.length || line.values.json) await show(tools, columns(tools.map(row)));
    else printNote('There are no tools.');
    return faults.length ? 1 : 0;
  });
}
