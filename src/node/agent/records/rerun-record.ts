import { buildCall } from '../../../model/calls/call.js';
import { type Comparison, isOther } from '../../../model/compare/difference.js';
import type { Evidence } from '../../../model/compare/evidence.js';
import { baselineOf, stepOf } from '../../../model/compare/verdict.js';
import { callsOf, isLost } from '../../../model/records/record.js';
import { intendedCallOf, permissionsOf } from '../../../model/replay/permissions.js';
import { Replay } from '../../../model/replay/replay.js';
import { type Rerun, settle } from '../../../model/replay/settle.js';
import { type Repeater, setupOf } from '../../../model/replay/setup.js';
import type { CallEnd, CallWithBody, InspectorRecord } from '../../../model/types.js';
import { evidencePathOf, readEvidenceFile, withUpdates, writeEvidenceFile } from '../../../project/evidence-file.js';
import { messageOf } from '../../../util/errors.js';
import { argumentsAsTyped } from '../../../util/json/syntax.js';
import { projectPolicy } from '../../policy/project-policy.js';
import { testHostOf } from '../../saved-tests/test-project.js';
import { type FreshServer, FreshServers } from '../../servers/fresh-servers.js';
import { isLoopback } from '../../http/loopback.js';
import { Sources } from '../../watch/sources.js';
import type { AgentProject } from '../agent-project.js';
import type { Caller } from '../agent-server.js';
import { keepRerun, readRecord } from './read-record.js';
import { RerunQuestions } from './rerun-questions.js';

const ADVICE = 'If it only reads, or its server touches no real data, the user can say so on the flag in one click.';

export interface Verdict {
  made: CallWithBody;
  comparison: Comparison;
  notes: string[];
}

/** A rerun that was sent, and whose end is not in the traffic log yet. */
interface Sent extends Omit<Rerun, 'rated'> {
  server: FreshServer;
  note?: string;
  logEnd(): Promise<void>;
}

/** Of a remote server's code nothing can be seen, and no connection lasts from the rating. */
async function runsCodeOf({ config }: FreshServer, root: string, ratedAt: number): Promise<boolean> {
  if ('url' in config && !isLoopback(new URL(config.url))) return false;
  const age = await new Sources(root, config, [config.watch ?? []].flat()).codeAge().catch(() => 0);
  return Date.now() - age < ratedAt;
}

/** Makes recorded calls again, each time on a fresh process of this server. */
export function repeaterOf(project: AgentProject, server: FreshServer, signal: AbortSignal): Repeater {
  const { approve, ...permissions } = permissionsOf(projectPolicy(project.files.root), server);
  const run: Repeater['run'] = (steps) =>
    FreshServers.use([server.config], { signal }, (fresh) =>
      new Replay('', testHostOf(fresh, project), { signal, approve }).run(steps),
    );
  return { ...permissions, run };
}

/** One `rerun_record`: the setup and the call on a fresh process, and then the runs that settle the verdict. */
class AgentRerun {
  constructor(
    private readonly project: AgentProject,
    private readonly record: InspectorRecord,
    private readonly rated: CallWithBody,
    private readonly evidence: Evidence | undefined,
    private readonly caller: Caller,
  ) {}

  send(): Promise<Sent> {
    const { project, record, rated, evidence } = this;
    const { signal, client } = this.caller;
    const step = stepOf(rated, evidence);
    const questions = new RerunQuestions(
      [rated.body.replies, record, record.first].find((it) => it?.roots !== undefined)?.roots,
    );
    return FreshServers.use(project.servers, { signal }, async (fresh) => {
      fresh.answer = questions.ask;
      const { server, tool, note } = await fresh.withTool(record.toolName, { name: record.server, isStored: true });
      await project.guard?.([{ ...intendedCallOf(server, step), recorded: record.annotations }]);
      if (questions.obstacle) throw new Error(`No verdict, and nothing was called. ${questions.obstacle}`);
      const { mayRepeat, approve } = permissionsOf(projectPolicy(project.files.root), server);
      const setup = setupOf(evidence).every(mayRepeat) ? setupOf(evidence) : [];
      const replay = new Replay(record.server, testHostOf(fresh, project), { signal, approve });
      const replayed = await replay.prepare(setup);
      fresh.answer = questions.ask;

      const input = replay.inputOf(step, server);
      const after = Date.parse(record.lastRunAt ?? record.createdAt);
      const logged = project.log.begin({ server: server.name, tool, input, client, rerunOf: record.id, after });
      const outcome = await server.callTool(tool, argumentsAsTyped(input), {
        signal: AbortSignal.any([signal, questions.signal]),
      });
      const { replies } = questions;
      const obstacle = questions.obstacle ?? (outcome.isLockedOut && outcome.warning);
      // A rerun that could not be answered counts as cancelled, so that it replaces nothing on the flag.
      const end: CallEnd = logged.timed(
        obstacle ? { status: 'cancelled', logs: outcome.logs, warning: obstacle } : { ...outcome, replies },
      );
      if (obstacle || signal.aborted) await logged.end(end);
      signal.throwIfAborted();
      if (obstacle) throw new Error(`No verdict: the call was sent, and then cancelled. ${obstacle}`);
      const made = buildCall({ ...logged.start, server: server.name }, { ...end, tokens: 0 });
      const run = replay.factsOf(server);
      return { server, note, made, setup, replayed, run, isAlone: !setup.length, logEnd: () => logged.end(end) };
    });
  }

  async settle(sent: Sent, rules: readonly string[]): ReturnType<typeof settle> {
    const { project, record, rated, evidence } = this;
    const { signal } = this.caller;
    const { root } = project.files;
    const facts = async (): Promise<{ isRatedCode: boolean; hadState: boolean }> => ({
      isRatedCode: await runsCodeOf(sent.server, root, evidence?.run?.startedAt ?? rated.call.startedAt),
      hadState: sent.setup.length > 0,
    });
    const advice = record.rating === 'bad' ? ADVICE : undefined;
    return settle(
      { ...sent, rated, evidence },
      { rules, repeater: repeaterOf(project, sent.server, signal), facts, advice, signal },
    );
  }
}

/** Reruns a record and judges it, as the panel would. The panel hears of the rerun's end once its evidence is written. */
export async function rerunRecord(project: AgentProject, id: string, caller: Caller): Promise<Verdict> {
  const { files } = project;
  const { record, rules } = await readRecord(project, id);
  const rated = [baselineOf(record), ...callsOf(record)].find((call) => call && !isLost(call));
  if (!rated) throw new Error('Its output was not recorded, so there is nothing to compare with. Use call_tool.');
  const notes: string[] = [];
  const note = (error: unknown): undefined => void notes.push(messageOf(error));
  const known = (await readEvidenceFile(files, evidencePathOf(id)).catch(note)) ?? new Map<string, Evidence>();
  const rerun = new AgentRerun(project, record, rated, known.get(rated.call.id), caller);
  const sent = await rerun.send();
  try {
    const { judgement, updates } = await rerun.settle(sent, rules);
    await writeEvidenceFile(files, id, rated.call.id, withUpdates(known, updates)).catch(note);
    const unkept = await keepRerun(project, record, sent.made);
    return {
      made: sent.made,
      comparison: judgement,
      notes: [sent.note ?? [], unkept ?? [], (isOther(judgement) && project.records.caveat) || [], notes].flat(),
    };
  } finally {
    await sent.logEnd();
  }
}
