import type { Evidence } from '../../../model/compare/evidence.js';
import type { IgnoredFields } from '../../../model/compare/ignored.js';
import { rulesFor } from '../../../model/compare/rules.js';
import { baselineOf, stepOf, verdictOf } from '../../../model/compare/verdict.js';
import { buildRecord, callsOf, reviewOf } from '../../../model/records/record.js';
import { setupOf } from '../../../model/replay/setup.js';
import { type Flag, type Proof, proveTest } from '../../../model/saved-tests/proof.js';
import { fillTest } from '../../../model/saved-tests/propose/fill.js';
import { asItStands, type MadeTest, makeTest } from '../../../model/saved-tests/propose/make-test.js';
import { aTestName } from '../../../model/saved-tests/test-format.js';
import type { SavedTest, Test } from '../../../model/saved-tests/types.js';
import type { CallWithBody } from '../../../model/types.js';
import { evidencePathOf, readEvidenceFile } from '../../../project/evidence-file.js';
import { privatePathOf, readPrivateFile } from '../../../project/records-file/private-files.js';
import { withPrivate } from '../../../project/records-file/private-record.js';
import { aBoolean, aName, type Fields } from '../../../util/json/fields.js';
import { projectPolicy } from '../../policy/project-policy.js';
import { connectTo } from '../../saved-tests/test-project.js';
import type { AgentProject } from '../agent-project.js';
import type { AgentTool } from '../agent-server.js';
import { checkTest } from './check-test.js';
import { CALLS, defineTool, testArgument } from './define-tool.js';
import { readRecord, readRecordsFile } from '../records/read-record.js';
import { repeaterOf } from '../records/rerun-record.js';
import { TEST_PARAMETER } from './test-parameter.js';
import { projectHome } from '../records/records-home.js';

async function flagOf(project: AgentProject, id: string | undefined): Promise<Flag | undefined> {
  const record = id && (await readRecordsFile(project, id))?.records.find((it) => it.id === id && it.rating === 'bad');
  const rated = record && baselineOf(record);
  if (!rated) return undefined;
  const evidence = (await readEvidenceFile(project.files, evidencePathOf(record.id))).get(rated.call.id);
  return { id: record.id, call: stepOf(rated, evidence), setup: setupOf(evidence) };
}

/** Tries a saved test, against the flag with this id if there is one, and keeps the outcome for the panel. */
export async function prove(
  project: AgentProject,
  saved: SavedTest,
  recordId: string | undefined,
  signal: AbortSignal,
): Promise<Proof> {
  const setting = { connect: connectTo(project, { signal }), policy: projectPolicy(project.files.root), signal };
  const proof = await proveTest(saved, await flagOf(project, recordId), setting);
  await project.library.addProof(saved.id, proof);
  return proof;
}

/** A Good record is expected as it was rated, and a flag as its last rerun answered. */
async function testOfRecord(project: AgentProject, id: string, signal: AbortSignal): Promise<MadeTest> {
  const { files, library } = project;
  const { record: listed, rules } = await readRecord(project, id);
  const found = await readPrivateFile(files, privatePathOf(id));
  const whole = found ? withPrivate(listed, found) : listed;
  const known = await readEvidenceFile(files, evidencePathOf(id));
  const [calls, rated] = [callsOf(whole), baselineOf(whole)];
  const [first, call] = [calls[0], (whole.rating === 'good' && rated) || calls.at(-1)] as [CallWithBody, CallWithBody];
  const evidenceOf = (callId = ''): Evidence | undefined => known.get(callId);
  const own = evidenceOf(call.call.id);
  const source = {
    record: buildRecord(first, call, reviewOf(whole), whole.priority),
    step: stepOf(call, own),
    evidence: own?.setup ? own : evidenceOf(rated?.call.id),
    isFixed: verdictOf(whole, rules, evidenceOf)?.change === 'changed',
    rules,
  };
  const wanted = { name: whole.server, isStored: true };
  const { server } = await project.live.look(signal, (servers) => servers.withTool(whole.toolName, wanted));
  const repeater = repeaterOf(project, server, signal);
  return makeTest([source], { repeater, tools: server.tools, projectUri: files.uri, secrets: library.secrets, signal });
}

async function filled(project: AgentProject, test: Test, signal: AbortSignal): ReturnType<typeof fillTest> {
  const ignored: IgnoredFields =
    (await readRecordsFile({ ...project, records: projectHome(project.files) }))?.ignored ?? new Map();
  return fillTest(test, {
    connect: connectTo(project, { signal }),
    policy: projectPolicy(project.files.root),
    approve: project.guard,
    rulesOf: ({ server, tool }) => rulesFor(ignored, { server: server.name, toolName: tool }),
    signal,
  });
}

async function save(project: AgentProject, input: Fields, signal: AbortSignal): Promise<object> {
  const { library } = project;
  const [overwrite, recordId] = [input.optional('overwrite', aBoolean), input.optional('record', aName)];
  const hasTest = input.raw.test !== undefined;
  if (!hasTest && !recordId) throw new TypeError('Either record or test must be given');
  const wanted = hasTest ? input.required('name', aTestName) : input.optional('name', aTestName);
  const made = !hasTest && recordId ? await testOfRecord(project, recordId, signal) : undefined;
  const given = made ? asItStands(made) : { ...(recordId && { record: recordId }), ...testArgument(input) };
  const { tools, ...checked } = await checkTest(given, project, signal);
  const { test, notes } =
    input.optional('fill', aBoolean) && !made
      ? await filled(project, checked.test, signal)
      : { test: checked.test, notes: [] };
  const hints = { tools, secrets: made?.secrets };
  const saved = await (wanted === undefined
    ? library.saveMade(made?.name ?? '', test, hints)
    : library.save(wanted, test, { ...hints, overwrite }));
  const { proven, reason } = await prove(project, await library.get(saved.id), test.record, signal);
  const all = [...new Set([...(made?.notes ?? []), ...saved.notes, ...checked.notes, ...notes])];
  return { id: saved.id, name: saved.name, proven, reason, ...(all.length > 0 && { notes: all }) };
}

export function saveTestTool(project: AgentProject): AgentTool {
  return defineTool(
    {
      name: 'save_test',
      title: 'Save a test',
      description:
        'Saves a test of an MCP server in the project, for run_test and for CI. Once rerun_record shows the right ' +
        'answer, give only "record": the test is made for you, with its setup, and leaves the noise open. Or write a ' +
        '"test". It is then tried: "proven" means that it passes twice and, if it is about a flag, fails on the ' +
        'flagged answer; otherwise see "reason". It replaces a test of the same name only with "overwrite".' +
        (project.guard ? ' A test that run_test would refuse is not saved.' : ''),
      properties: {
        name: { type: 'string', minLength: 1, description: 'What the test proves. Needed with "test".' },
        record: { type: 'string', description: 'The id of a record to make the test from, in place of "test".' },
        test: TEST_PARAMETER,
        fill: {
          type: 'boolean',
          description: 'Run "test" first, and expect the answers of the steps that expect nothing.',
        },
        overwrite: { type: 'boolean', default: false, description: 'Replace the test of this name, if there is one.' },
      },
      annotations: CALLS,
    },
    (input, { signal }) => save(project, input, signal),
  );
}
