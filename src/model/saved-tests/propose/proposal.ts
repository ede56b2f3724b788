import { oneLine } from '../../../util/format.js';
import { isObject, type JsonObject, stringifyJson } from '../../../util/json/json.js';
import { formatField, type PathStep } from '../../../util/json/path.js';
import { parseArguments } from '../../../util/json/syntax.js';
import { type Output, outputText } from '../../calls/content.js';
import { dataOf, valueAt } from '../../calls/data.js';
import { isDistinctive, SecretSet } from '../../secrets/secret-set.js';
import { HIDDEN } from '../../servers/redact.js';
import { portableRoot } from '../../servers/roots.js';
import type { Replies } from '../../servers/replies.js';
import type { InspectorRecord, RecordOutput } from '../../types.js';
import { ANY, hasPlaceholder } from '../like/placeholders.js';
import { escapeReferences } from '../references.js';
import { isWellFormed } from '../run-step.js';
import type { CallStep, Expectation, Test } from '../types.js';
import { expectationFor, type Sample, templateFor, wouldAccept } from './expectation.js';
import { pathOfValues } from './fresh-keys.js';
import { leavesOf, mapLeaves } from './leaves.js';
import { Sources } from './sources.js';

/** A record, and what is known of its latest call beyond that. */
export interface RecordedCall {
  record: InspectorRecord;
  replies?: Replies;
  /** The output that was flagged, if that is an earlier one. */
  flagged?: RecordOutput;
  /** What the same call gave when it was made once more. */
  second?: Output;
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

function sampleOf({ record, second, flagged }: RecordedCall, input: JsonObject, secrets: SecretSet): Sample {
  const call = { startedAt: Date.parse(record.lastRunAt ?? record.createdAt), durationMs: record.durationMs };
  const isReadOnly = record.annotations?.readOnlyHint === true;
  const [again, wrong] = [second, flagged ?? record.first].map((it) => it && hidden(it, secrets));
  return { input, output: hidden(record, secrets), call, isReadOnly, second: again, wrong };
}

/** Whether the record is flagged, and a test of its latest output would pass on the flagged one too. */
function isStillWrong({ record, flagged }: RecordedCall, sample: Sample): boolean {
  if (record.rating !== 'bad') return false;
  return !flagged || record.isError || (!flagged.isError && wouldAccept(sample, flagged));
}

function expectationOf(
  record: InspectorRecord,
  isWrong: boolean,
  sample: Sample,
  template: unknown,
): { expect: Expectation; note?: string } {
  const holdsSecret = stringifyJson(dataOf(sample.output) ?? outputText(sample.output)).includes(HIDDEN);
  if (hasAnswer(record) && !isWrong && (template !== ANY || holdsSecret)) {
    const { expect, note } = expectationFor(sample, template);
    const warning =
      record.rating === 'bad' ? 'This is flagged, but its output has changed since. The new one is expected.' : [];
    return {
      expect: { ...(record.isError && { isError: true }), ...expect },
      note: [warning, note ?? []].flat().join(' ') || undefined,
    };
  }
  if (record.status !== 'completed') {
    return { expect: { isError: false }, note: 'This passes once the call succeeds. Add what the answer should hold.' };
  }
  // An empty `contains` cannot be saved, so neither a wrong answer nor any answer at all becomes a passing test.
  const why = isWrong ? 'This output is flagged.' : 'Two calls gave outputs with nothing in common.';
  return { expect: { contains: '' }, note: `${why} Fill in what a right answer contains.` };
}

function openNote({ like, at = {} }: Expectation): string[] {
  const openIn = (template: unknown): PathStep[][] =>
    [...leavesOf(template)].filter(({ value }) => value === ANY).map(({ steps }) => steps);
  const paths = [
    ...openIn(like)
      .filter((steps) => steps.length && !at[pathOfValues(steps)])
      .map(formatField),
    ...Object.entries(at).flatMap(([path, value]) => {
      const matches: unknown[] = path.endsWith('.*') && Array.isArray(value) ? value : [value];
      return matches.flatMap(openIn).map((steps) => path + formatField(steps).slice(1));
    }),
  ];
  return paths.length ? [`Any value passes at ${oneLine([...new Set(paths)].join(', '), 200)}.`] : [];
}

/**
 * A test for the user to edit, with a step for each call. Throws when they cannot make one. Its inputs keep their secrets
 * until it is saved.
 */
export function proposeTest(calls: RecordedCall[], projectUri?: string, secrets: string[] = []): ProposedTest {
  const distinctive = new SecretSet(secrets.filter(isDistinctive));
  const records = calls.map(({ record }) => record);
  const servers = [...new Set(records.map(({ server }) => server))];
  if (servers.length > 1) throw new Error(`A test calls one server, and these calls went to ${servers.join(' and ')}.`);
  const sources = new Sources();
  const notes: string[] = [];
  const outputs: ProposedOutput[] = [];
  const steps = calls.map((call, index): CallStep => {
    const { record, replies } = call;
    const given = parseArguments(record.input);
    const input = mapLeaves(given, (leaf) => sources.forInput(leaf) ?? escapeReferences(leaf.value)) as JsonObject;
    const sample = sampleOf(call, given, distinctive);
    const template = templateFor(sample, sources);
    const isWrong = isStillWrong(call, sample);
    const { expect, note } = expectationOf(record, isWrong, sample, template);
    const as = `step${index + 1}`;
    const prefix = calls.length > 1 ? `Step ${index + 1}: ` : '';
    notes.push(...[note ?? [], openNote(expect)].flat().map((text) => prefix + text));
    const data = dataOf(record);
    outputs.push({ data: isObject(data) || Array.isArray(data) ? data : undefined, template, isWrong });
    if (index < calls.length - 1 && record.status === 'completed') {
      const isFresh = (place: (string | number)[]): boolean => hasPlaceholder(String(valueAt(template, place)));
      sources.add(as, data, outputText(record), isFresh);
    }
    return {
      tool: record.toolName,
      input,
      as,
      ...(replies?.answers && { answers: escapeReferences(replies.answers) }),
      expect,
    };
  });
  for (const step of steps) if (!sources.used.has(step.as ?? '')) delete step.as;

  const about = records.filter(({ rating, first }) => rating === 'bad' || (rating === 'good' && first)).at(-1);
  const roots = calls.flatMap(({ replies }) => (replies?.roots ? [replies.roots] : [])).at(-1);
  const [server] = servers;
  const test = {
    ...(server && { server }),
    ...(about && { record: about.id }),
    ...(roots && { roots: roots.map((uri) => portableRoot(uri, projectUri)) }),
    steps,
  };
  return { name: nameOf(records, new SecretSet(secrets), about), test, notes, outputs };
}

function nameOf(records: InspectorRecord[], secrets: SecretSet, about = records.at(-1)): string {
  const tools = [...new Set(records.map(({ toolName }) => toolName))].join(', ');
  const values = Object.values(records.length === 1 ? secrets.hide(parseArguments(about?.input ?? '')) : {});
  const words = values.map((value) => (isObject(value) || Array.isArray(value) ? stringifyJson(value) : String(value)));
  const rest = secrets.hideText(about?.comment.trim() ?? '') || words.join(' ');
  return oneLine(`${tools} ${rest.replaceAll(HIDDEN, '')}`, 60);
}
