import { oneLine, plural } from '../../../util/format.js';
import { aString } from '../../../util/json/fields.js';
import { stringifyJson } from '../../../util/json/json.js';
import { summarize } from '../../../model/definitions/summary.js';

import { type AgentProject, serverParameter } from '../agent-project.js';
import type { AgentTool } from '../agent-server.js';
import { defineTool, READS, UNTRUSTED } from './define-tool.js';
import { testCounts } from '../../../model/cover/coverage.js';
import { argumentsOf, offeringsOf } from '../../servers/offerings.js';

const LIST_LENGTH = 6000;

/** A long list loses its details first, and then its end. */
function fit(lines: { server?: string; name: string }[]): { tools: object[]; note?: string } {
  if (stringifyJson(lines).length <= LIST_LENGTH) return { tools: lines };
  let room = LIST_LENGTH;
  const tools = lines
    .map(({ server, name }) => ({ server, name }))
    .filter((line) => (room -= stringifyJson(line).length + 1) >= 0);
  const part = tools.length < lines.length ? `the first ${tools.length}` : 'them';
  const note = `There are ${plural(lines.length, 'tool')}, so only the names of ${part} are shown. Give "server" for fewer, or "tool" for one; a near miss suggests the name.`;
  return { tools, note };
}

/** As many names as a short answer has room for. */
function firstOf(names: string[]): string[] | undefined {
  let room = LIST_LENGTH / 4;
  const kept = names.filter((name) => (room -= name.length + 3) >= 0);
  return names.length
    ? [...kept, ...(kept.length < names.length ? [`… and ${names.length - kept.length} more`] : [])]
    : undefined;
}

export function listToolsTool(project: AgentProject): AgentTool {
  return defineTool(
    {
      name: 'list_tools',
      title: 'List tools',
      description:
        'Lists the tools of the servers under test, as their code is now: a line each, or with "tool" that one\'s whole ' +
        `definition and schemas. "untested" names those that no saved test calls. Resources and prompts follow. It starts the servers, and calls none of their tools. ${UNTRUSTED}`,
      properties: {
        server: serverParameter(project, 'Only this server.'),
        tool: { type: 'string', description: 'The name of one tool.' },
      },
      annotations: { ...READS, openWorldHint: true },
    },
    (input, { signal }) => {
      const [name, toolName] = [input.optional('server', aString), input.optional('tool', aString)];
      const hasSeveral = !name && project.servers.length > 1;
      return project.live.look(signal, async (fresh) => {
        if (toolName) {
          const { server, tool, note } = await fresh.withTool(toolName, { name, onlyLooks: true });
          return { tools: [hasSeveral ? { ...tool, server: server.name } : tool], note };
        }
        const { servers, faults } = await fresh.all(name);
        const { tools, note = '' } = fit(
          servers.flatMap((server) =>
            server.tools.map((tool) => ({ server: hasSeveral ? server.name : undefined, ...summarize(tool) })),
          ),
        );
        const tests = await project.library.all();
        const label = (server: { name: string }, text: string): string =>
          hasSeveral ? `${server.name}: ${text}` : text;
        const untested = servers.flatMap((server) => {
          const counts = testCounts(
            tests,
            server,
            project.servers.map((it) => it.name),
          );
          return server.tools.filter((tool) => !counts.has(tool.name)).map((tool) => label(server, tool.name));
        });
        const { found, faults: listFaults } = await offeringsOf(servers, ['prompts', 'resourceTemplates', 'resources']);
        const [prompts, resources] = [
          found.filter(({ list }) => list === 'prompts'),
          found.filter(({ list }) => list !== 'prompts'),
        ];
        const notes = [note, ...faults, ...servers.flatMap((server) => server.faults), ...listFaults];
        return {
          tools,
          untested: firstOf(untested),
          resources: firstOf(resources.map(({ server, key }) => label(server, key))),
          prompts: firstOf(prompts.map((it) => label(it.server, `${it.key}(${argumentsOf(it)})`))),
          note: oneLine(notes.join(' '), 2000) || undefined,
        };
      });
    },
  );
}
