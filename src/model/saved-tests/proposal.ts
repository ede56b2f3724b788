import { outputText } from '../calls/content.js';
import { head, oneLine } from '../../util/format.js';
import { parseArguments } from '../../util/json/syntax.js';
import { isObject, jsonInText, stringifyJson } from '../../util/json/json.js';
import type { InspectorRecord } from '../types.js';
import { escapeReferences } from './references.js';
import { isWellFormed } from './run-step.js';
import type { CallStep, Expectation, Test } from './types.js';

/** More than this is no longer something that a person can edit. */
const LONGEST_EXPECTATION = 20_000;
const SAMPLE_LENGTH = 500;

export interface ProposedTest {
  name: string;
  test: Omit<Test, 'steps'> & { steps: [CallStep] };
  /** What the user should do before saving. */
  note?: string;
}

interface Proposal {
  expect: Expectation;
  note?: string;
}

function keepOutput(record: InspectorRecord): Proposal {
  const { structuredContent, isError } = record;
  const text = outputText(record);
  const json = stringifyJson(structuredContent);
  const expect: Expectation = isError ? { isError } : {};
  if (isObject(structuredContent) && json.length <= LONGEST_EXPECTATION) {
    expect.structured = structuredContent;
    // Text that only repeats the data would fail on a new key, which `structured` allows.
    if (stringifyJson(jsonInText(text)) === json) return { expect };
  }
  if (text.length <= LONGEST_EXPECTATION) return { expect: { ...expect, equals: text } };
  const note = 'The output is long, so only its start is expected.';
  return { expect: { ...expect, contains: head(text, SAMPLE_LENGTH) }, note };
}

function propose(record: InspectorRecord): Proposal {
  const answered = record.status === 'completed' || (record.status === 'failed' && isWellFormed(record));
  if (answered && record.rating !== 'bad') return keepOutput(record);
  if (record.status !== 'completed') {
    return { expect: { isError: false }, note: 'This passes once the call succeeds. Add what the answer should hold.' };
  }
  // An empty `contains` cannot be saved, so the wrong answer never becomes a passing test.
  return { expect: { contains: '' }, note: 'This output is flagged. Fill in what a right answer contains.' };
}

/** A test for the user to edit. Throws when the record's input is not a JSON object. */
export function proposeTest(record: InspectorRecord): ProposedTest {
  const { server, toolName, comment } = record;
  const input = parseArguments(record.input);
  const { expect, note } = propose(record);
  const values = Object.values(input).map((value) => (typeof value === 'string' ? value : stringifyJson(value)));
  const step = { tool: toolName, input: escapeReferences(input), expect: escapeReferences(expect) };
  return {
    name: oneLine(`${toolName} ${comment.trim() || values.join(' ')}`, 60),
    test: { ...(server && { server }), steps: [step] },
    note,
  };
}
