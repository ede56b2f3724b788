import { resultTextOf } from '../../model/records/run-text.js';
import type { InspectorRecord, RecordOutput } from '../../model/types.js';
import { isObject, jsonInText, type JsonObject } from '../../util/json/json.js';
import { compactJson, type JsonMember, JsonText } from '../../util/json/text.js';

// The file holds a result once, split into `output`, `structuredContent` and `resultExtras`, each spelled as it came.
// `resultLayout` is the result's top level with 0 for each of those values. It is left out when it is the usual one.

const HOLE = '0';

const byKey = (members: JsonMember[]): Map<string, JsonMember> => new Map(members.map((each) => [each.key, each]));
const objectText = (members: string[]): string => `{${members.join(',')}}`;

/** A record's other runs, such as `first`. */
function innerRuns(record: object): [string, RecordOutput][] {
  const isRun = (value: unknown): boolean => isObject(value) && Array.isArray(value.output) && 'status' in value;
  return Object.entries(record).filter(
    ([key, value]) => key !== 'structuredContent' && key !== 'resultExtras' && isRun(value),
  );
}

/** The result's members, as text, in the usual order. */
function usualMembers(run: RecordOutput, textOf: (field: string) => string, extras: JsonMember[]): Map<string, string> {
  const members = new Map([['content', textOf('output')]]);
  if (run.structuredContent !== undefined) members.set('structuredContent', textOf('structuredContent'));
  if (run.failure === 'tool-error') members.set('isError', 'true');
  for (const { key, value } of extras) members.set(key, compactJson(value.text));
  return members;
}

const spell = ([key, text]: [string, string]): string => `${JSON.stringify(key)}:${text}`;

function writeRun({ resultText, ...run }: RecordOutput): JsonObject {
  if (resultText === undefined) return run;
  const result = new JsonText(resultText);
  if (!result.text.startsWith('{')) return { ...run, resultExtras: { result }, resultLayout: HOLE };
  const members = result.members();
  const kept = byKey(members);
  const extras = Object.keys(run.resultExtras ?? {}).flatMap((key) => kept.get(key) ?? []);
  const isHole = (member: JsonMember): boolean => member.key !== 'isError' && kept.get(member.key) === member;
  const layout = objectText(members.map((one) => `${one.keyText}:${isHole(one) ? HOLE : compactJson(one.value.text)}`));
  const holes = extras.map((member) => ({ ...member, value: new JsonText(HOLE) }));
  return {
    ...run,
    output: run.output.length ? kept.get('content')?.value : [],
    structuredContent: kept.get('structuredContent')?.value,
    resultExtras: run.resultExtras && Object.fromEntries(extras.map(({ key, value }) => [key, value])),
    resultLayout: layout === objectText([...usualMembers(run, () => HOLE, holes)].map(spell)) ? undefined : layout,
  };
}

/** The record for `stringifyJson`, with every result spelled as it came. */
export function writeSpelled(record: InspectorRecord): JsonObject {
  return { ...writeRun(record), ...Object.fromEntries(innerRuns(record).map(([key, run]) => [key, writeRun(run)])) };
}

/** The fields win over the layout, since an editor or an older release may have changed them and left it. */
function fillLayout(layout: string, run: RecordOutput, values: Map<string, string>): string {
  const members = new JsonText(layout).members();
  const kept = byKey(members);
  const saysError = Boolean(JSON.parse(kept.get('isError')?.value.text ?? 'false'));
  const keepsFlag = saysError ? run.status === 'failed' : run.failure !== 'tool-error';
  const placed = members.flatMap((member) => {
    const isLiteral = kept.get(member.key) !== member || (member.key === 'isError' && keepsFlag);
    const text = isLiteral ? member.value.text : values.get(member.key);
    return text === undefined || !(values.has(member.key) || member.key === 'isError')
      ? []
      : `${member.keyText}:${text}`;
  });
  const added = [...values].filter(([key, text]) => !kept.has(key) && !(key === 'content' && text === '[]'));
  return objectText([...placed, ...added.map(spell)]);
}

function readRun<T extends RecordOutput>(given: T, fields: Map<string, JsonMember>): T {
  const { resultLayout, resultText, ...run } = given as T & { resultLayout?: unknown };
  const layout: unknown = JSON.parse(fields.get('resultLayout')?.value.text ?? 'null');
  const plain = resultTextOf(run);
  const extras = fields.get('resultExtras')?.value.members() ?? [];
  const values = usualMembers(run, (field) => compactJson(fields.get(field)?.value.text ?? 'null'), extras);
  let text = plain && objectText([...values].map(spell));
  if (layout === HOLE && !run.output.length) text = values.get('result') ?? text;
  else if (typeof layout === 'string' && isObject(jsonInText(layout))) text = fillLayout(layout, run, values);
  return (text === plain ? run : { ...run, resultText: text }) as T;
}

/** Gives records that were parsed from `file` the spelling that their results have there. */
export function readSpelled(records: InspectorRecord[], file: JsonText): InspectorRecord[] {
  const entries = (file.get('records')?.members() ?? []).flatMap(({ value }) => value.items());
  const fieldsOf = (entry?: JsonText): Map<string, JsonMember> => byKey(entry?.members() ?? []);
  const byId = new Map(
    entries.map(fieldsOf).map((fields) => [JSON.parse(fields.get('id')?.value.text ?? '0'), fields]),
  );
  return records.map((record) => {
    const fields = byId.get(record.id);
    if (!fields) return record;
    const inner = innerRuns(record).map(([key, run]) => [key, readRun(run, fieldsOf(fields.get(key)?.value))] as const);
    return { ...readRun(record, fields), ...Object.fromEntries(inner) };
  });
}
