import { oneLine } from '../../../util/format.js';
import { isObject, stringifyJson } from '../../../util/json/json.js';
import { formatField } from '../../../util/json/path.js';
import { parseArguments } from '../../../util/json/syntax.js';
import { finishNow } from '../../../util/work.js';
import type { Output } from '../../calls/content.js';
import { Tokenizer } from '../../compare/tokens.js';
import { isDistinctive, SecretSet } from '../../secrets/secret-set.js';
import { HIDDEN } from '../../servers/redact.js';
import { portableRoot } from '../../servers/roots.js';
import type { Replies } from '../../servers/replies.js';
import type { InspectorRecord } from '../../types.js';
import { ANY } from '../like/placeholders.js';
import { escapeReferences } from '../references.js';
import { isWellFormed } from '../run-step.js';
import type { CallStep, Expectation, Test } from '../types.js';
import { expectationFor, idsExpectation } from './expectation.js';
import { IdNames, linksAfter } from './id-names.js';
import { leavesOf } from './leaves.js';
import { withFolderReferences } from './openings.js';
import { containerOf, type Sample } from './sample.js';
import { TemplateMaker } from './template-maker.js';

/** A record, and what is known of its latest call beyond that. */
export interface RecordedCall {
  record: InspectorRecord;
  replies?: Replies;
  /** When the run of its latest call began. */
  runStartedAt?: number;
  /** The project folder of that run, if that is known. */
  project?: string;
  /** It only prepares a later call, so no more than its ids are expected. */
  isSetup?: boolean;
  /** It is flagged, and the verdict on its latest answer is that it has changed. */
  isFixed?: boolean;
  /** The user's rules for its tool. */
  rules?: readonly string[];
  /** What the same call gave in each control run. */
  controls?: Sample[];
}

/** One step's output, from which more of `at` can be taken. */
export interface ProposedOutput {
  data?: object;
  template: unknown;
  isWrong: boolean;
}

export interface ProposedTest {
  name: string;
  test: Omit<Test, 'steps'> & { steps: CallStep[] };
  /** What the user should know or do before saving. */
  notes: string[];
  outputs: ProposedOutput[];
}

export const hasAnswer = (record: InspectorRecord): boolean =>
  record.status === 'completed' || (record.status === 'failed' && isWellFormed(record));

/** Before a template is made of it, since cutting a long text, or opening a part, could leave half a secret. */
function hidden({ output, structuredContent, error }: Output, secrets: SecretSet): Output {
  return secrets.hide({ output, structuredContent, error });
}

function sampleOf({ record, runStartedAt, project }: RecordedCall, projectUri: string | undefined): Sample {
  const start = Date.parse(record.lastRunAt ?? record.createdAt);
  const clock = { since: runStartedAt ?? start, start, end: start + (record.durationMs ?? 0) };
  return { input: parseArguments(record.input), output: record, clock, project: project ?? projectUri };
}

/** What stands in for an expectation that the user has to write. */
function unknownExpectation({ status }: InspectorRecord): { expect: Expectation; note: string } {
  if (status !== 'completed') {
    return { expect: { isError: false }, note: 'This passes once the call succeeds. Add what the answer should hold.' };
  }
  // An empty `contains` cannot be saved, so a wrong answer does not become a passing test.
  const note =
    'This output is flagged, and not known to have changed. Fill in what a right answer contains, or mark it Good.';
  return { expect: { contains: '' }, note };
}

function openNote({ like, text }: Expectation): string[] {
  const paths = [...leavesOf(like)].filter(({ value }) => value === ANY).map(({ steps }) => formatField(steps));
  const places = [...new Set(paths), ...(text === ANY ? ['the text'] : [])];
  return places.length ? [`Any value passes at ${oneLine(places.join(', '), 200)}.`] : [];
}

/**
 * A test for the user to edit, with a step for each call. Throws when they cannot make one. Its inputs keep their secrets
 * until it is saved.
 */
export function proposeTest(calls: RecordedCall[], projectUri?: string, secrets: string[] = []): ProposedTest {
  const records = calls.map(({ record }) => record);
  const servers = [...new Set(records.map(({ server }) => server))];
  if (servers.length > 1) throw new Error(`A test calls one server, and these calls went to ${servers.join(' and ')}.`);
  const samples = calls.map((call) => sampleOf(call, projectUri));
  const inputs = samples.map(({ input }) => input);
  const ids = new IdNames();
  const notes: string[] = [];
  const outputs: ProposedOutput[] = [];
  const steps = calls.map(({ record, replies, isFixed, isSetup, rules, controls = [] }, index): CallStep => {
    const { project } = samples[index] as Sample;
    const input = ids.refer(inputs[index] ?? {}, (text) =>
      withFolderReferences(text, finishNow(new Tokenizer([project]).tokens(text)), project),
    );
    const links = linksAfter(inputs, index);
    // A token that one step gets and the next sends is an id, and is never written.
    const isLinked = (secret: string): boolean => [...links, ...ids.sent].some(({ text }) => text === secret);
    const distinctive = new SecretSet(secrets.filter((secret) => isDistinctive(secret) && !isLinked(secret)));
    const [sample, ...others] = [samples[index] as Sample, ...controls].map((it) => ({
      ...it,
      output: hidden(it.output, distinctive),
    })) as [Sample];
    const isWrong = record.rating === 'bad' && (!isFixed || record.isError);
    const isRight = hasAnswer(record) && !isWrong;
    const wrong = record.first && hidden(record.first, distinctive);
    const making = { rules, ids, links };
    const givesIds = isSetup || (isWrong && !record.isError && links.length > 0);
    const bound = givesIds ? idsExpectation(sample, others, making) : {};
    const { expect, note }: { expect: Expectation; note?: string } =
      isSetup || Object.keys(bound).length
        ? { expect: bound }
        : isRight
          ? expectationFor(sample, others, making, wrong)
          : unknownExpectation(record);
    const fixed =
      isRight && record.rating === 'bad'
        ? 'This is flagged, but its output has changed since. The new one is expected.'
        : [];
    const prefix = calls.length > 1 ? `Step ${index + 1}: ` : '';
    notes.push(...[fixed, note ?? [], isSetup ? [] : openNote(expect)].flat().map((text) => prefix + text));
    const template = isSetup || 'like' in expect ? undefined : new TemplateMaker(sample, others, { rules }).data();
    outputs.push({ data: isSetup ? undefined : containerOf(record), template, isWrong });
    return {
      tool: record.toolName,
      input,
      ...(replies?.answers && { answers: escapeReferences(replies.answers) }),
      expect: { ...(isRight && record.isError && { isError: true }), ...expect },
    };
  });

  const about = records.findLast(({ rating }) => rating === 'bad') ?? records.findLast(({ rating }) => rating);
  const roots = calls.flatMap(({ replies }) => (replies?.roots ? [replies.roots] : [])).at(-1);
  const [server] = servers;
  const test = {
    version: 2 as const,
    ...(server && { server }),
    ...(about && { record: about.id }),
    ...(roots && { roots: roots.map((uri) => portableRoot(uri, projectUri)) }),
    steps,
  };
  const own = calls.flatMap(({ record, isSetup }) => (isSetup ? [] : record));
  return { name: nameOf(own, new SecretSet(secrets), about), test, notes, outputs };
}

function nameOf(records: InspectorRecord[], secrets: SecretSet, about = records.at(-1)): string {
  const tools = [...new Set(records.map(({ toolName }) => toolName))].join(', ');
  const values = Object.values(records.length === 1 ? secrets.hide(parseArguments(about?.input ?? '')) : {});
  const words = values.map((value) => (isObject(value) || Array.isArray(value) ? stringifyJson(value) : String(value)));
  const rest = secrets.hideText(about?.comment.trim() ?? '') || words.join(' ');
  return oneLine(`${tools} ${rest.replaceAll(HIDDEN, '')}`, 60);
}
