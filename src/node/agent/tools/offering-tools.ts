import { outputOf } from '../../../model/calls/content.js';
import { GET_PROMPT, READ_RESOURCE } from '../../../model/calls/reads.js';
import { selectText } from '../../../model/calls/select.js';
import { briefLogs, shortenOutput, shortenSelection } from '../../../model/calls/shorten.js';
import { recordsTool } from '../../../project/records-file/query.js';
import { aName, anObject, aString, type Fields } from '../../../util/json/fields.js';
import type { JsonObject } from '../../../util/json/json.js';
import { locateInVm } from '../../run-in-vm.js';
import { serverOffering } from '../../servers/offerings.js';
import { type AgentProject, serverParameter } from '../agent-project.js';
import type { AgentTool, Caller } from '../agent-server.js';
import { OUTPUT_LIMIT } from './call-tools.js';
import { defineTool, READS, UNTRUSTED } from './define-tool.js';

/** They go to the process that `call_tool` uses, so they see what it did. */
export function offeringTools(project: AgentProject): AgentTool[] {
  const { live } = project;
  const annotations = { ...READS, openWorldHint: true };
  const server = serverParameter(project, 'Needed only when several servers have it.');

  async function send(
    kind: 'resource' | 'prompt',
    key: string,
    params: JsonObject,
    input: Fields,
    { signal }: Caller,
  ): Promise<object> {
    const [name, path] = [input.optional('server', aString), input.optional('select', aString)];
    const chosen = await live.look(signal, (fresh) => serverOffering(fresh, kind, key, name));
    const { value, note } = await live.during(
      chosen,
      chosen.callTool(kind === 'resource' ? READ_RESOURCE : GET_PROMPT, params, { signal }),
    );
    const { status, failure, error, warning, logs } = value;
    const output = { ...outputOf(value.result), error };
    const shown =
      path && status === 'completed'
        ? shortenSelection(selectText(output, path, locateInVm), path)
        : shortenOutput(output, OUTPUT_LIMIT);
    return { status, ...shown, failure, warning, logs: briefLogs(logs, status === 'failed'), note };
  }

  const { select } = recordsTool.inputSchema.properties;
  return [
    defineTool(
      {
        name: 'read_resource',
        title: 'Read a resource',
        description: `Reads a resource of the server under test. ${UNTRUSTED}`,
        properties: {
          server,
          uri: { type: 'string', description: 'From list_tools, with any template filled in.' },
          select,
        },
        required: ['uri'],
        annotations,
      },
      (input, caller) => {
        const uri = input.required('uri', aName);
        return send('resource', uri, { uri }, input, caller);
      },
    ),
    defineTool(
      {
        name: 'get_prompt',
        title: 'Get a prompt',
        description: `Gets the messages of a prompt of the server under test. ${UNTRUSTED}`,
        properties: {
          server,
          prompt: { type: 'string', description: 'Its name, from list_tools.' },
          input: { type: 'object', description: 'Its arguments.' },
          select,
        },
        required: ['prompt'],
        annotations,
      },
      (input, caller) => {
        const name = input.required('prompt', aName);
        return send('prompt', name, { name, arguments: input.optional('input', anObject) }, input, caller);
      },
    ),
  ];
}
