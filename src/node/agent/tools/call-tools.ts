import { messageOf } from '../../../util/errors.js';
import { oneLine } from '../../../util/format.js';
import { aBoolean, aName, aString, type Fields, jsonText } from '../../../util/json/fields.js';
import { compilePath } from '../../../util/json/locate.js';
import { argumentsAsTyped, parseArguments } from '../../../util/json/syntax.js';
import { buildCall } from '../../../model/calls/call.js';
import { readBlock } from '../../../model/calls/content.js';
import { dataOf } from '../../../model/calls/data.js';
import { selectText } from '../../../model/calls/select.js';
import { briefLogs, shortenOutput, shortenSelection } from '../../../model/calls/shorten.js';
import { isOther } from '../../../model/compare/difference.js';
import { diffText } from '../../../model/compare/diff/diff-text.js';
import { PRODUCT } from '../../../model/product.js';
import { outputOfCall } from '../../../model/records/record.js';
import { SetupError } from '../../../model/replay/replay.js';
import type { CallWithBody } from '../../../model/types.js';
import { recordsTool } from '../../../project/records-file/query.js';
import { locateInVm } from '../../run-in-vm.js';
import type { FreshServers } from '../../servers/fresh-servers.js';
import { type AgentProject, serverParameter } from '../agent-project.js';
import type { AgentTool, Caller } from '../agent-server.js';
import { CALLS, defineTool, RECORD_ID, UNTRUSTED } from './define-tool.js';
import { REFUSAL_HINT } from '../guard.js';
import { rerunRecord } from '../records/rerun-record.js';

export const OUTPUT_LIMIT = 4000;
const MAX_IMAGES = 4;
/** In base64. Model providers refuse more. */
const LONGEST_IMAGE = 5_000_000;
const SELECT = recordsTool.inputSchema.properties.select;

interface Request {
  server?: string;
  toolName: string;
  input: string;
  restart?: boolean;
}

/** Makes one call on the server's live process, and logs it for the panel. Throws only when there is no answer to report. */
async function callLive(
  { live, guard, log }: AgentProject,
  { server: name, toolName, input, restart }: Request,
  { signal, client }: Caller,
): Promise<CallWithBody & { note?: string }> {
  const args = parseArguments(input);
  const askedAt = Date.now();
  const find = (): ReturnType<FreshServers['withTool']> =>
    live.look(signal, (servers) => servers.withTool(toolName, { name }));
  let found = await find();
  await guard?.([{ server: found.server, tool: toolName, input: args }]);
  if (restart && found.server.openedAt < askedAt) {
    await live.stop(found.server.config, 'The server was restarted, as you asked.');
    found = await find();
  }
  const { server, tool } = found;
  const logged = log.begin({ server: server.name, tool, input, client });
  const isHurried = server.openedAt < askedAt;
  const { value, note } = await live.during(
    server,
    server.callTool(tool, argumentsAsTyped(input), { signal, isHurried }),
  );
  const end = logged.timed(value);
  await logged.end(end);
  signal.throwIfAborted();
  const made = buildCall({ ...logged.start, server: server.name }, { ...end, tokens: 0 });
  return { ...made, note: [found.note, note].filter(Boolean).join(' ') || undefined };
}

/** The images of an answer that a model can look at. The text describes them all. */
function imagesOf(made: CallWithBody): Caller['images'] {
  if (!made.body.result?.includes('image')) return [];
  const images = outputOfCall(made)
    .output.map(readBlock)
    .flatMap((block) => {
      if (block.kind !== 'binary' || !/^image\/(png|jpeg|gif|webp)$/.test(block.mimeType)) return [];
      const { data, mimeType } = block;
      const isSound = data.length <= LONGEST_IMAGE && data.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(data);
      return isSound ? { type: 'image' as const, data, mimeType } : [];
    });
  return images.slice(0, MAX_IMAGES);
}

/** Checked before the call, so that a typo costs none. */
function selectArgument(input: Fields): string | undefined {
  const path = input.optional('select', aString) || undefined;
  if (path) compilePath(path);
  return path;
}

/** A failure is shown whole, since what went wrong is not at the path. */
function outputFields(made: CallWithBody, path: string | undefined): object {
  const answer = outputOfCall(made);
  if (!path || answer.isError) {
    const short = shortenOutput(answer, OUTPUT_LIMIT);
    if (!short.truncated || dataOf(answer) !== undefined) return short;
    return {
      ...short,
      output: `${short.output}\n[No "select" applies to plain text. "${PRODUCT.name} call" prints it all.]`,
    };
  }
  try {
    return shortenSelection(selectText(answer, path, locateInVm), path);
  } catch (cause) {
    throw new Error(`The call was made and completed, but ${messageOf(cause)}`, { cause });
  }
}

function remarks(made: CallWithBody & { note?: string }): object {
  const { call, body, note } = made;
  const { error } = outputOfCall(made);
  const isOutput = body.result === undefined;
  return {
    failure: call.failure,
    error: isOutput ? undefined : error?.message,
    warning: body.warning,
    logs: briefLogs(body.logs, call.status === 'failed'),
    note,
  };
}

/** The tools that call a server's tool once. */
export function callTools(project: AgentProject): AgentTool[] {
  const refusal = project.guard ? ` ${REFUSAL_HINT}` : '';
  return [
    defineTool(
      {
        name: 'call_tool',
        title: 'Call a tool',
        description:
          'Really calls one tool of the server under test. Calls go to one process, which keeps its state until you edit ' +
          'its code or pass "restart"; "note" then says so. Images follow the text. A big "output" ' +
          `is shortened, and says which "select" gets the rest. "logs" is what the server printed.${refusal} ${UNTRUSTED}`,
        properties: {
          server: serverParameter(project, 'Needed only when several servers have the tool.'),
          tool: { type: 'string', description: 'Its name, from list_tools.' },
          input: { type: 'object', description: 'Its arguments.' },
          select: SELECT,
          restart: { type: 'boolean', description: 'Start the server afresh first.' },
        },
        required: ['tool'],
        annotations: CALLS,
      },
      async (input, caller) => {
        const path = selectArgument(input);
        const request = {
          server: input.optional('server', aString),
          toolName: input.required('tool', aName),
          input: input.optional('input', jsonText)?.trim() || '{}',
          restart: input.optional('restart', aBoolean),
        };
        const made = await callLive(project, request, caller);
        if (!path) caller.images.push(...imagesOf(made));
        return { status: made.call.status, ...outputFields(made, path), ...remarks(made) };
      },
    ),
    defineTool(
      {
        name: 'rerun_record',
        title: 'Rerun a record',
        description:
          "Really repeats a record's call on the code as it is now, after the earlier calls that it needs, and compares " +
          'the answer with the one that the user rated. "change" is "same", "volatile" (only known noise differs), ' +
          '"changed" (confirmed by further runs) or "unknown" (see "reason"; it proves no fix), and "diff" says where. ' +
          `The user sees the rerun on their flag.${refusal} ${UNTRUSTED}`,
        properties: { id: RECORD_ID, select: SELECT },
        required: ['id'],
        annotations: CALLS,
      },
      async (input, caller) => {
        const path = selectArgument(input);
        try {
          const { made, comparison, notes } = await rerunRecord(project, input.required('id', aName), caller);
          if (isOther(comparison) && !path) caller.images.push(...imagesOf(made));
          return {
            status: made.call.status,
            change: comparison.change,
            reason: comparison.reason,
            diff: diffText(comparison),
            ...(path && outputFields(made, path)),
            ...remarks({ ...made, note: notes.join(' ') || undefined }),
          };
        } catch (error) {
          if (!(error instanceof SetupError)) throw error;
          return { change: 'unknown', reason: `The call was not sent. ${oneLine(error.message, 1500)}` };
        }
      },
    ),
  ];
}
