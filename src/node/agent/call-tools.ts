import { messageOf } from '../../util/errors.js';
import { aName, aString, type Fields, jsonText } from '../../util/json/fields.js';
import { compilePath } from '../../util/json/locate.js';
import { parseArguments } from '../../util/json/syntax.js';
import { buildCall } from '../../model/calls/call.js';
import { dataOf } from '../../model/calls/data.js';
import { selectText } from '../../model/calls/select.js';
import { shortenOutput, shortenSelection } from '../../model/calls/shorten.js';
import { compareOutputs } from '../../model/compare/compare.js';
import { diffText } from '../../model/compare/diff-text.js';
import { PRODUCT } from '../../model/product.js';
import { callsOf, isLost, judgedCallOf, outputOfCall } from '../../model/records/record.js';
import type { CallEnd, CallWithBody, InspectorRecord, Outcome } from '../../model/types.js';
import { recordsTool } from '../../project/records-file/query.js';
import { locateInVm } from '../run-in-vm.js';
import { FreshServers } from '../servers/fresh-servers.js';
import { type AgentProject, serverParameter } from './agent-project.js';
import type { AgentTool, Caller } from './agent-server.js';
import { CALLS, defineTool, RECORD_ID, UNTRUSTED } from './define-tool.js';
import { keepRerun, readRecord } from './records-tools.js';
import { REFUSAL_HINT } from './guard.js';
import { RerunQuestions } from './rerun-questions.js';

const OUTPUT_LIMIT = 4000;
const SELECT = recordsTool.inputSchema.properties.select;

interface Request {
  server?: string;
  toolName: string;
  input: string;
  rerunOf?: InspectorRecord;
  /** Without them, the server's questions are declined. */
  questions?: RerunQuestions;
}

/** A rerun that could not be answered counts as cancelled, so that it replaces nothing on the flag. */
async function answered(questions: RerunQuestions, sent: Promise<Outcome>): Promise<CallEnd> {
  const outcome = await sent;
  const { obstacle, replies } = questions;
  return obstacle ? { status: 'cancelled', logs: outcome.logs, warning: obstacle } : { ...outcome, replies };
}

/** Makes one call on a new connection, and logs it for the panel. Throws only when there is no answer to report. */
async function callAfresh(
  { servers, guard, log }: AgentProject,
  { server: name, toolName, input, rerunOf, questions }: Request,
  { signal, client }: Caller,
): Promise<CallWithBody & { note?: string }> {
  const args = parseArguments(input);
  return FreshServers.use(servers, { signal }, async (fresh) => {
    fresh.answer = questions?.ask;
    const { server, tool, note } = await fresh.withTool(toolName, { name, isStored: Boolean(rerunOf) });
    await guard?.([{ server, tool: toolName, input: args, recorded: rerunOf?.annotations }]);
    if (questions?.obstacle) throw new Error(`No verdict, and nothing was called. ${questions.obstacle}`);
    const after = rerunOf && Date.parse(rerunOf.lastRunAt ?? rerunOf.createdAt);
    const logged = { server: server.name, tool, input, client, rerunOf: rerunOf?.id, after };
    const { start, end } = await log.record(logged, () =>
      questions
        ? answered(questions, server.callTool(tool, args, { signal: AbortSignal.any([signal, questions.signal]) }))
        : server.callTool(tool, args, { signal }),
    );
    signal.throwIfAborted();
    if (questions?.obstacle)
      throw new Error(`No verdict: the call was sent, and then cancelled. ${questions.obstacle}`);
    return { ...buildCall({ ...start, server: server.name }, { ...end, tokens: 0 }), note };
  });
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
    logs: body.logs,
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
          'Really calls one tool of the server under test. A stdio server starts afresh for each call, so it runs your ' +
          'latest edit and keeps nothing in memory: for calls that depend on each other, use run_test. A big "output" ' +
          `is shortened, and says which "select" gets the rest. "logs" is what the server printed.${refusal} ${UNTRUSTED}`,
        properties: {
          server: serverParameter(project, 'Needed only when several servers have the tool.'),
          tool: { type: 'string', description: 'Its name, from list_tools.' },
          input: { type: 'object', description: 'Its arguments.' },
          select: SELECT,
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
        };
        const made = await callAfresh(project, request, caller);
        return { status: made.call.status, ...outputFields(made, path), ...remarks(made) };
      },
    ),
    defineTool(
      {
        name: 'rerun_record',
        title: 'Rerun a record',
        description:
          "Really repeats a record's call on the code as it is now, and compares the answer with the one that the user " +
          'rated. "change" is "same", "volatile" (only ids, times or ignored fields differ) or "changed", and "diff" ' +
          `says where. The user sees the rerun on their flag.${refusal} ${UNTRUSTED}`,
        properties: { id: RECORD_ID, select: SELECT },
        required: ['id'],
        annotations: CALLS,
      },
      async (input, caller) => {
        const path = selectArgument(input);
        const { record, ignored } = await readRecord(project.files, input.required('id', aName));
        const rated = judgedCallOf(record) ?? callsOf(record).find((call) => !isLost(call));
        if (!rated) throw new Error('The records file holds no output of this record to compare with.');
        const roots = [rated.body.replies, record, record.first].find((call) => call?.roots !== undefined)?.roots;
        const { server, toolName } = record;
        const request = {
          server,
          toolName,
          input: record.input,
          rerunOf: record,
          questions: new RerunQuestions(roots),
        };
        const made = await callAfresh(project, request, caller);
        const unkept = await keepRerun(project.files, record, made);
        if (unkept) made.note = [made.note, unkept].filter(Boolean).join(' ');
        const comparison = await compareOutputs(rated, made, ignored, caller.signal);
        return {
          status: made.call.status,
          change: comparison.change,
          diff: diffText(comparison),
          ...(path && outputFields(made, path)),
          ...remarks(made),
        };
      },
    ),
  ];
}
