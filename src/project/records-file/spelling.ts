import { encodeError, withDataText } from '../../model/calls/outcome.js';
import { resultTextOf } from '../../model/records/result-text.js';
import type { RecordOutput } from '../../model/types.js';
import { anArray, expect } from '../../util/json/fields.js';
import { isObject, jsonInText, type JsonObject, parseJson } from '../../util/json/json.js';
import { compactJson, type JsonMember, JsonText } from '../../util/json/text.js';
import { encodeLarge, tooDeepText } from './large-values.js';

// The file holds a result once, split into `output`, `structuredContent` and `resultExtras`, each in its exact text.
// `resultLayout` is the result's top level with 0 for each of those values. It is left out when it is the usual one.

const PLACEHOLDER = '0';
const RESULT_FIELDS = ['output', 'structuredContent', 'resultExtras'] as const;

const byKey = (members: JsonMember[]): Map<string, JsonMember> => new Map(members.map((each) => [each.key, each]));
const objectText = (members: string[]): string => `{${members.join(',')}}`;

/** A record's other answers, such as `first`. */
function innerAnswers(record: object): [string, RecordOutput][] {
  const isAnswer = (value: unknown): boolean => isObject(value) && Array.isArray(value.output) && 'status' in value;
  return Object.entries(record).filter(
    ([key, value]) => key !== 'structuredContent' && key !== 'resultExtras' && isAnswer(value),
  );
}

/** The result's members, as text, in the usual order. */
function usualMembers(
  answer: RecordOutput,
  textOf: (field: string) => string,
  extras: JsonMember[],
): Map<string, string> {
  const members = new Map([['content', textOf('output')]]);
  if (answer.structuredContent !== undefined) members.set('structuredContent', textOf('structuredContent'));
  if (answer.failure === 'tool-error') members.set('isError', 'true');
  for (const { key, value } of extras) members.set(key, compactJson(value.text));
  return members;
}

const memberText = ([key, text]: [string, string]): string => `${JSON.stringify(key)}:${text}`;

function splitResult({ resultText, ...answer }: RecordOutput): JsonObject {
  if (resultText === undefined) return answer;
  const result = new JsonText(resultText);
  if (!result.text.startsWith('{')) return { ...answer, resultExtras: { result }, resultLayout: PLACEHOLDER };
  const members = result.members();
  const kept = byKey(members);
  const extras = Object.keys(answer.resultExtras ?? {}).flatMap((key) => kept.get(key) ?? []);
  const isPlaceholder = (member: JsonMember): boolean => member.key !== 'isError' && kept.get(member.key) === member;
  const layout = objectText(
    members.map((one) => `${one.keyText}:${isPlaceholder(one) ? PLACEHOLDER : compactJson(one.value.text)}`),
  );
  const placeholders = extras.map((member) => ({ ...member, value: new JsonText(PLACEHOLDER) }));
  return {
    ...answer,
    output: answer.output.length ? kept.get('content')?.value : [],
    structuredContent: kept.get('structuredContent')?.value,
    resultExtras: answer.resultExtras && Object.fromEntries(extras.map(({ key, value }) => [key, value])),
    resultLayout:
      layout === objectText([...usualMembers(answer, () => PLACEHOLDER, placeholders)].map(memberText))
        ? undefined
        : layout,
  };
}

function writeAnswer(answer: RecordOutput): JsonObject {
  const written = splitResult(answer);
  for (const field of RESULT_FIELDS) written[field] = encodeLarge(answer[field], written[field]);
  const error = answer.error && encodeError(answer.error);
  if (error) written.error = { ...error, data: encodeLarge(answer.error?.data, error.data) };
  return written;
}

/** Prepares a record for `stringifyJson`, which then writes every result in its exact text. */
export function encodeRecord(record: RecordOutput): JsonObject {
  return {
    ...writeAnswer(record),
    ...Object.fromEntries(innerAnswers(record).map(([key, answer]) => [key, writeAnswer(answer)])),
  };
}

/** The fields win over the layout, since an editor or an older release may have changed them and left it. */
function fillLayout(layout: string, answer: RecordOutput, values: Map<string, string>): string {
  const members = new JsonText(layout).members();
  const kept = byKey(members);
  const saysError = Boolean(JSON.parse(kept.get('isError')?.value.text ?? 'false'));
  const keepsFlag = saysError ? answer.status === 'failed' : answer.failure !== 'tool-error';
  const placed = members.flatMap((member) => {
    const isLiteral = kept.get(member.key) !== member || (member.key === 'isError' && keepsFlag);
    const text = isLiteral ? member.value.text : values.get(member.key);
    return text === undefined || !(values.has(member.key) || member.key === 'isError')
      ? []
      : `${member.keyText}:${text}`;
  });
  const added = [...values].filter(([key, text]) => !kept.has(key) && !(key === 'content' && text === '[]'));
  return objectText([...placed, ...added.map(memberText)]);
}

/** Puts back the values that were too deep to be written as JSON. */
function restoreTooDeep(answer: RecordOutput, fields: Map<string, JsonMember>): void {
  for (const key of RESULT_FIELDS) {
    const text = tooDeepText(answer[key]);
    if (text === undefined) continue;
    const value = parseJson(text);
    if (key === 'output') expect(value, anArray, 'The tooDeepJson of an output');
    Object.assign(answer, { [key]: value });
    fields.set(key, { key, keyText: `"${key}"`, value: new JsonText(text) });
  }
  const data = tooDeepText(answer.error?.data);
  if (!answer.error || data === undefined) return;
  answer.error = { ...answer.error, data: parseJson(data) };
  fields.set('error', { key: 'error', keyText: '"error"', value: new JsonText(`{"data":${data}}`) });
}

function readAnswer<T extends RecordOutput>(given: T, fields: Map<string, JsonMember>): T {
  const { resultLayout, resultText, ...answer } = given as T & { resultLayout?: unknown };
  const layout: unknown = JSON.parse(fields.get('resultLayout')?.value.text ?? 'null');
  restoreTooDeep(answer, fields);
  answer.error &&= withDataText(answer.error, fields.get('error')?.value);
  const plain = resultTextOf(answer);
  const extras = fields.get('resultExtras')?.value.members() ?? [];
  const values = usualMembers(answer, (field) => compactJson(fields.get(field)?.value.text ?? 'null'), extras);
  let text = plain && objectText([...values].map(memberText));
  if (layout === PLACEHOLDER && !answer.output.length) text = values.get('result') ?? text;
  else if (typeof layout === 'string' && isObject(jsonInText(layout))) text = fillLayout(layout, answer, values);
  return (text === plain ? answer : { ...answer, resultText: text }) as T;
}

/** Restores the exact text of a parsed record's results from its source `members`. */
export function withExactText<T extends RecordOutput>(record: T, members: JsonMember[]): T {
  const fields = byKey(members);
  const inner = innerAnswers(record).map(
    ([key, answer]) => [key, readAnswer(answer, byKey(fields.get(key)?.value.members() ?? []))] as const,
  );
  return { ...readAnswer(record, fields), ...Object.fromEntries(inner) };
}
