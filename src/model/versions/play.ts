import { messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/format.js';
import { type JsonObject, stringifyJson } from '../../util/json/json.js';
import { buildCall } from '../calls/call.js';
import type { RecordedStep } from '../compare/evidence.js';
import { Replay } from '../replay/replay.js';
import type { Answerer } from '../saved-tests/questions.js';
import type { TestServer } from '../saved-tests/run-step.js';
import { runTest, type TestHost } from '../saved-tests/runner.js';
import type { SavedTest } from '../saved-tests/types.js';
import type { Replies } from '../servers/replies.js';
import type { Tool } from '../types.js';

/** Calls that build on each other: a saved test, a record with its setup, or a logged session. */
export type Script = SavedTest | RecordedStep[];

/** A call that has no answer. */
export interface Gap {
  tool: string;
  reason: string;
  /** It was meant to have none. */
  isRefused?: boolean;
}

export const isGap = (it: RecordedStep | Gap): it is Gap => 'reason' in it;

export interface Stage {
  host: TestHost;
  /** Of both versions, so that a test still runs as far as it can. */
  tools: Tool[];
  /** Why a call must not be sent. */
  refusalOf(tool: Tool, input: JsonObject): string | undefined;
  signal: AbortSignal;
  /** Gets the values that must not be shown. */
  secrets: Set<string>[];
}

const withoutStep = (message: string): string => oneLine(message.replace(/^Step [\w.]+ \([^)]*\): /, ''), 300);

/** The stage's one server, whatever a script calls its own. `around` stands between it and each call that may be sent. */
function guarded(
  stage: Stage,
  refusals: Set<string>,
  around?: { ask(ask: Answerer): Answerer; call(server: TestServer): TestServer['callTool'] },
): TestHost {
  const openServer: TestHost['openServer'] = async (_name, _tools, ask) => {
    const server = await stage.host.openServer(undefined, [], around?.ask(ask) ?? ask);
    const callTool: TestServer['callTool'] = async (tool, input, limits) => {
      const refusal = stage.refusalOf(tool, input);
      if (refusal) throw new Error((refusals.add(refusal), refusal));
      return (around?.call(server) ?? server.callTool)(tool, input, limits);
    };
    return { ...server, tools: [...server.tools, ...stage.tools], callTool };
  };
  return { ...stage.host, openServer };
}

/** Runs a test for its calls alone: what it expects only names the ids that later steps use. */
async function playTest(saved: SavedTest, stage: Stage): Promise<(RecordedStep | Gap)[]> {
  const [played, refusals] = [new Array<RecordedStep | Gap>(), new Set<string>()];
  let replies: Replies = {};
  let made: RecordedStep | undefined;
  const host = guarded(stage, refusals, {
    ask: (ask) => async (question) => {
      const isRoots = question.method === 'roots/list';
      const answer = await ask(question);
      if (isRoots) replies.roots = (answer.roots as { uri: string }[]).map(({ uri }) => uri);
      else (replies.answers ??= []).push(answer);
      return answer;
    },
    call: (server) => async (tool, input, limits) => {
      const start = {
        id: '',
        server: server.name,
        toolName: tool.name,
        annotations: tool.annotations,
        input: stringifyJson(input),
        startedAt: Date.now(),
      };
      const outcome = await server.callTool(tool, input, limits);
      const end = { durationMs: Date.now() - start.startedAt, ...outcome, tokens: 0, replies };
      if (outcome.status !== 'cancelled' && !outcome.isLockedOut)
        made = { ...buildCall(start, end), run: { startedAt: server.openedAt, project: stage.host.projectUri } };
      return outcome;
    },
  });
  const run = await runTest(saved, host, {
    signal: stage.signal,
    keepsGoing: true,
    isHurried: true,
    onSecrets: (secrets) => stage.secrets.push(secrets as Set<string>),
    onStep({ tool, error = 'It gave no answer.' }) {
      played.push(made ?? { tool, reason: withoutStep(error), isRefused: refusals.size > 0 });
      replies = { roots: replies.roots };
      made = undefined;
    },
  });
  return played.length ? played : [{ tool: `test ${saved.id}`, reason: withoutStep(run.message ?? '') }];
}

/** An answer or a gap for each call. A call that fails does not keep the next from being sent. */
export async function play(script: Script, stage: Stage): Promise<(RecordedStep | Gap)[]> {
  if (!Array.isArray(script)) return playTest(script, stage);
  const [played, refusals] = [new Array<RecordedStep | Gap>(), new Set<string>()];
  const replay = new Replay('', guarded(stage, refusals), { signal: stage.signal, isHurried: true });
  for (const step of script) {
    const gap = (error: unknown): Gap => {
      stage.signal.throwIfAborted();
      const reason = withoutStep(messageOf(error));
      return { tool: step.call.toolName, reason, isRefused: refusals.has(reason) };
    };
    played.push(await replay.next(step).catch(gap));
  }
  return played;
}
