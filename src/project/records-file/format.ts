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
  requireVersion,
} from '../../util/json/fields.js';
import { iso } from '../../util/format.js';
import { readJsonFile } from '../../util/json/syntax.js';
import { type JsonMember, JsonText } from '../../util/json/text.js';
import { type JsonObject, parseJson } from '../../util/json/json.js';
import { isRank } from '../../model/records/rank-keys.js';
import { priorities, rankForPriority } from '../../model/records/ranking.js';
import { RECORDS_PATH } from '../../model/product.js';
import type { InspectorRecord, JudgedOutput, RecordOutput } from '../../model/types.js';
import { withExactText } from './spelling.js';
import type { IgnoredFields } from '../../model/compare/ignored.js';
import { compare } from '../../util/compare.js';
import { decodeContext, decodeEnd, decodeRoots, notesOf } from '../../model/calls/call-codec.js';

export const VERSION = 1;

const CONFLICT = /^<{7}/m;
const HOW_TO_KEEP_BOTH =
  'To keep the records of both sides, press "Keep both sides" in the panel of ' +
  '"mcp-inspector-elements open" or VS Code, then git add the file';

export interface RecordsFile {
  /** In priority order. */
  records: InspectorRecord[];
  /** Tombstones: the time of the change, by record id. They let a removal reach other browsers. */
  deleted: Map<string, number>;
  unrated: Map<string, number>;
  ignored: IgnoredFields;
  /** Top-level keys that this version does not know. They are written back. */
  extras: JsonObject;
}

export class RecordsFileError extends Error {
  override name = 'RecordsFileError';
  /** The file holds git conflict markers. */
  isConflict = false;
}

export const emptyRecordsFile = (): RecordsFile => ({
  records: [],
  deleted: new Map(),
  unrated: new Map(),
  ignored: new Map(),
  extras: {},
});

export function readOutput(fields: Fields): RecordOutput {
  const isError = fields.optional('isError', aBoolean) ?? false;
  const { status: stated, failure, error, durationMs = null, ...end } = decodeEnd(fields);
  const status = stated ?? (isError ? 'failed' : 'completed');
  const resultMissing = fields.optional('resultMissing', aBoolean);
  return {
    output: fields.required('output', anArray),
    structuredContent: fields.raw.structuredContent,
    resultExtras: fields.optional('resultExtras', anObject),
    isError: isError || status === 'failed',
    status,
    failure: failure ?? (status === 'failed' && !error && !resultMissing ? 'tool-error' : undefined),
    error,
    ...(resultMissing && { resultMissing }),
    ...decodeContext(fields),
    durationMs,
    tokens: fields.optional('tokens', anAmount) ?? 0,
    ...notesOf(end),
    ...decodeRoots(fields),
  };
}

function readJudged(fields: Fields): JudgedOutput {
  return {
    callId: fields.required('callId', aName),
    startedAt: iso(fields.required('startedAt', aTime)),
    ratedAt: iso(fields.required('ratedAt', aTime)),
    ...readOutput(fields),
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
    ...readOutput(fields),
    createdAt: iso(createdAt),
    lastRunAt: lastRunAt === undefined ? null : iso(lastRunAt),
    runId: fields.optional('runId', aName),
    first: first && readOutput(first),
    judged: judged && readJudged(judged),
    rating: fields.optional('rating', oneOf(['good', 'bad'] as const)) ?? null,
    comment: fields.optional('comment', aString) ?? '',
    priority,
    rank: rank !== undefined && isRank(rank) ? rank : rankForPriority(priority),
    changedAt: { rating: changedAt('rating'), comment: changedAt('comment'), rank: changedAt('rank') },
  };
}

function readMarkers(maps: unknown[], name: string): Map<string, number> {
  const all = maps.filter((map) => map !== null).map((map) => new Fields(map, name));
  return new Map(all.flatMap((fields) => Object.keys(fields.raw).map((id) => [id, fields.required(id, aTime)])));
}

function readIgnored(fields: Fields | undefined): IgnoredFields {
  const listOf = (tools: Fields, tool: string): string[] =>
    tools.required(tool, anArray).map((field, index) => expect(field, aName, `${tools.pathOf(tool)}[${index}]`));
  return new Map(fields && Object.keys(fields.raw).map((tool) => [tool, listOf(fields, tool)]));
}

/** Gives each record its priority, and sorts: flagged first, by priority, then by age. */
function inPriorityOrder(records: InspectorRecord[]): InspectorRecord[] {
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

/** A record with its source text. */
export interface ListedRecord {
  /** Its `priority` is the one that the file states. */
  record: InspectorRecord;
  source: JsonText;
  members: JsonMember[];
}

export interface Listing extends Omit<RecordsFile, 'records'> {
  /** In the file's order, without those that have a deletion marker. */
  listed: ListedRecord[];
  /** The text as strict JSON. */
  json: string;
}

type ParsedMember = JsonMember & { parsed: unknown };

/** Every member of an object. A merge by hand may repeat a key, of which parsing kept only the last. */
function everyMember(source: JsonText, parsed: JsonObject): ParsedMember[] {
  const members = source.members();
  const last = new Map(members.map((member) => [member.key, member]));
  return members.map((one) => ({
    ...one,
    parsed: last.get(one.key) === one ? parsed[one.key] : parseJson(one.value.text),
  }));
}

function readListed(lists: ParsedMember[]): ListedRecord[] {
  const byId = new Map<string, ListedRecord>();
  for (const group of lists.flatMap(({ value, parsed }) => everyMember(value, expect(parsed, anObject, 'records')))) {
    const values = expect(group.parsed, anArray, `records.${group.key}`);
    for (const [index, source] of group.value.items().entries()) {
      const path = `records.${group.key}[${index}]`;
      const members = source.members();
      if (members.filter(({ key }) => key === 'id').length > 1) {
        throw new Error(`${path} has two ids, as when a merge runs two records together. Give each its own braces`);
      }
      const record = withExactText(readRecord(new Fields(values[index], path), group.key), members);
      if (byId.has(record.id)) throw new Error(`${path} repeats the id "${record.id}". Give each record its own`);
      byId.set(record.id, { record, source, members });
    }
  }
  return [...byId.values()];
}

function readFile(text: string): Listing {
  const { value, json } = readJsonFile(text);
  const file = new Fields(value, '');
  requireVersion(file, VERSION);
  file.required('records', anObject);
  const members = everyMember(new JsonText(json), file.raw);
  const named = (name: string): ParsedMember[] => members.filter(({ key }) => key === name);
  const markers = (name: string): Map<string, number> =>
    readMarkers(
      named(name).map(({ parsed }) => parsed),
      name,
    );
  const { version, records, deleted, unrated, ignored, ...extras } = file.raw;
  const gone = markers('deleted');
  return {
    listed: readListed(named('records')).filter(({ record }) => !gone.has(record.id)),
    deleted: gone,
    unrated: markers('unrated'),
    ignored: readIgnored(file.child('ignored')),
    extras,
    json,
  };
}

/** As `parseRecordsFile`, but keeps each record's source text for a later write. */
export function readListing(text: string, fileName: string = RECORDS_PATH): Listing {
  try {
    return readFile(text);
  } catch (cause) {
    const isConflict = CONFLICT.test(text);
    const reason = isConflict ? `${messageOf(cause)}. ${HOW_TO_KEEP_BOTH}` : messageOf(cause);
    throw Object.assign(new RecordsFileError(`Cannot read ${fileName}: ${reason}.`, { cause }), { isConflict });
  }
}

/** Parses the records file. Throws a `RecordsFileError` that names the file, the place and the cause. */
export function parseRecordsFile(text: string, fileName: string = RECORDS_PATH): RecordsFile {
  const { listed, json, ...others } = readListing(text, fileName);
  return { records: inPriorityOrder(listed.map(({ record }) => record)), ...others };
}
