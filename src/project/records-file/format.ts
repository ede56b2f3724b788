import { messageOf } from '../../util/errors.js';
import {
  aBoolean,
  aName,
  anAmount,
  anArray,
  anObject,
  aString,
  aTime,
  expect,
  Fields,
  jsonText,
  oneOf,
} from '../../util/json/fields.js';
import { iso } from '../../util/format.js';
import { readJsonFile } from '../../util/json/syntax.js';
import { JsonText } from '../../util/json/text.js';
import { stringifyJson, type JsonObject } from '../../util/json/json.js';
import { readNotes, readRpcError } from '../../model/calls/outcome.js';
import { compare, isRank, priorities, rankForPriority } from '../../model/records/ranking.js';
import { RECORDS_PATH } from '../../model/product.js';
import { FAILURES, type InspectorRecord, type JudgedOutput, type RecordOutput, STATUSES } from '../../model/types.js';
import { readSpelled, writeSpelled } from './spelling.js';
import type { IgnoredFields } from '../../model/compare/ignored.js';

const VERSION = 1;

export interface RecordsFile {
  /** In priority order. */
  records: InspectorRecord[];
  /** Markers, by record id, with the time of the change. They let a removal reach other browsers. */
  deleted: Map<string, number>;
  unrated: Map<string, number>;
  ignored: IgnoredFields;
  /** Top-level keys that this version does not know. They are written back. */
  extras: JsonObject;
}

export class RecordsFileError extends Error {
  override name = 'RecordsFileError';
}

export const emptyRecordsFile = (): RecordsFile => ({
  records: [],
  deleted: new Map(),
  unrated: new Map(),
  ignored: new Map(),
  extras: {},
});

function readRun(fields: Fields): RecordOutput {
  const isError = fields.optional('isError', aBoolean) ?? false;
  const status = fields.optional('status', oneOf(STATUSES)) ?? (isError ? 'failed' : 'completed');
  const error = fields.optional('error', anObject);
  return {
    output: fields.required('output', anArray),
    structuredContent: fields.raw.structuredContent,
    resultExtras: fields.optional('resultExtras', anObject),
    isError: isError || status === 'failed',
    status,
    failure: fields.optional('failure', oneOf(FAILURES)) ?? (status === 'failed' ? 'tool-error' : undefined),
    error: error && readRpcError(error),
    annotations: fields.optional('annotations', anObject),
    durationMs: fields.optional('durationMs', anAmount) ?? 0,
    tokens: fields.optional('tokens', anAmount) ?? 0,
    ...readNotes(fields),
  };
}

function readJudged(fields: Fields): JudgedOutput {
  return {
    callId: fields.required('callId', aName),
    startedAt: iso(fields.required('startedAt', aTime)),
    ratedAt: iso(fields.required('ratedAt', aTime)),
    ...readRun(fields),
  };
}

function readRecord(fields: Fields, group: string): InspectorRecord {
  const createdAt = fields.required('createdAt', aTime);
  const lastRunAt = fields.optional('lastRunAt', aTime);
  const priority = fields.optional('priority', anAmount) ?? 0;
  const rank = fields.optional('rank', aString);
  const first = fields.child('first');
  const judged = fields.child('judged');
  const toolName = fields.optional('toolName', aString) ?? group;
  if (toolName !== group) {
    throw new Error(`${fields.pathOf('toolName')} is "${toolName}", but the record is listed under "${group}"`);
  }
  const changedAt = (field: string): string => iso(fields.child('changedAt')?.optional(field, aTime) ?? createdAt);
  return {
    ...fields.raw,
    id: fields.required('id', aName),
    server: fields.optional('server', aString) ?? '',
    toolName,
    input: fields.required('input', jsonText),
    ...readRun(fields),
    createdAt: iso(createdAt),
    lastRunAt: lastRunAt === undefined ? null : iso(lastRunAt),
    runId: fields.optional('runId', aName),
    first: first && readRun(first),
    judged: judged && readJudged(judged),
    rating: fields.optional('rating', oneOf(['good', 'bad'] as const)) ?? null,
    comment: fields.optional('comment', aString) ?? '',
    priority,
    rank: rank !== undefined && isRank(rank) ? rank : rankForPriority(priority),
    changedAt: { rating: changedAt('rating'), comment: changedAt('comment'), rank: changedAt('rank') },
  };
}

function readMarkers(fields: Fields | undefined): Map<string, number> {
  return new Map(fields && Object.keys(fields.raw).map((id) => [id, fields.required(id, aTime)]));
}

function readIgnored(fields: Fields | undefined): IgnoredFields {
  const listOf = (tools: Fields, tool: string): string[] =>
    tools.required(tool, anArray).map((field, index) => expect(field, aName, `${tools.pathOf(tool)}[${index}]`));
  return new Map(fields && Object.keys(fields.raw).map((tool) => [tool, listOf(fields, tool)]));
}

/** Gives each record its priority, and sorts: flagged first, by priority, then by age. */
export function inPriorityOrder(records: InspectorRecord[]): InspectorRecord[] {
  const priorityOf = priorities(records);
  return records
    .map((record) => ({ ...record, priority: priorityOf.get(record.id) ?? 0 }))
    .sort(
      (a, b) =>
        compare(a.priority || Infinity, b.priority || Infinity) ||
        compare(a.createdAt, b.createdAt) ||
        compare(a.id, b.id),
    );
}

function readFile(file: Fields): RecordsFile {
  const found = file.required('version', anAmount);
  if (found > VERSION)
    throw new Error(`it has version ${found}, from a newer mcp-inspector-elements. Upgrade to use it`);
  if (found !== VERSION) throw new Error(`version must be ${VERSION}, but it is ${found}`);
  const groups = new Fields(file.raw.records, 'records');
  const byId = new Map<string, InspectorRecord>();
  for (const group of Object.keys(groups.raw)) {
    for (const [index, value] of groups.required(group, anArray).entries()) {
      const path = `${groups.pathOf(group)}[${index}]`;
      const record = readRecord(new Fields(value, path), group);
      if (byId.has(record.id)) throw new Error(`${path} repeats the id "${record.id}". Give each record its own`);
      byId.set(record.id, record);
    }
  }
  const { version, records, deleted, unrated, ignored, ...extras } = file.raw;
  return {
    records: inPriorityOrder([...byId.values()]),
    deleted: readMarkers(file.child('deleted')),
    unrated: readMarkers(file.child('unrated')),
    ignored: readIgnored(file.child('ignored')),
    extras,
  };
}

/** Parses the records file. Throws a `RecordsFileError` that names the file, the place and the cause. */
export function parseRecordsFile(text: string, fileName: string = RECORDS_PATH): RecordsFile {
  try {
    const { value, json } = readJsonFile(text);
    const file = readFile(new Fields(value, ''));
    return { ...file, records: readSpelled(file.records, new JsonText(json)) };
  } catch (cause) {
    throw new RecordsFileError(`Cannot read ${fileName}: ${messageOf(cause)}.`, { cause });
  }
}

const sortedByKey = <T>(map: ReadonlyMap<string, T>): [string, T][] => [...map].sort(([a], [b]) => compare(a, b));

function writeMarkers(markers: Map<string, number>): JsonObject | undefined {
  return markers.size ? Object.fromEntries(sortedByKey(markers).map(([id, time]) => [id, iso(time)])) : undefined;
}

/** The same content always gives the same text, which keeps git diffs small. */
export function serializeRecordsFile({ records, deleted, unrated, ignored, extras }: RecordsFile): string {
  const groups = new Map<string, JsonObject[]>();
  for (const record of inPriorityOrder(records)) {
    if (!groups.has(record.toolName)) groups.set(record.toolName, []);
    groups.get(record.toolName)?.push(writeSpelled(record));
  }
  const file = {
    version: VERSION,
    records: Object.fromEntries(sortedByKey(groups)),
    deleted: writeMarkers(deleted),
    unrated: writeMarkers(unrated),
    ignored: ignored.size ? Object.fromEntries(sortedByKey(ignored)) : undefined,
    ...extras,
  };
  return `${stringifyJson(file, 2)}\n`;
}
