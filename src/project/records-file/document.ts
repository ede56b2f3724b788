import { priorities } from '../../model/records/ranking.js';
import type { InspectorRecord } from '../../model/types.js';
import { checksum } from '../../util/checksum.js';
import { iso } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { finishNow, isDue, type Work } from '../../util/work.js';
import { emptyRecordsFile, type ListedRecord, readListing, type RecordsFile, VERSION } from './format.js';
import { type Item, layOut } from './layout.js';
import { encodeRecord } from './spelling.js';
import { compare } from '../../util/compare.js';

/** A record with its text. The text is in two parts, so that a change of the review never touches a large result. */
export interface Entry {
  record: InspectorRecord;
  /** The text before the review. Absent when the record is not written yet, or has another layout than ours. */
  calls?: string;
  /** The remaining text, which without `calls` is the whole record. Absent when the entry is dirty. */
  rest?: string;
}

/** The records file in memory, with each record's text cached so that a write serializes only what changed. */
export interface RecordsDocument extends Omit<RecordsFile, 'records'> {
  entries: Map<string, Entry>;
  /** Joined, they are the file's text. None when that text cannot be reused. */
  pieces: string[];
}

const MARGIN = '      ';
const REVIEW_KEYS = 'rating,comment,priority,rank,changedAt';
const REVIEW_START = `,\n${MARGIN}  "rating":`;

export function documentOf({ records, ...others }: RecordsFile = emptyRecordsFile()): RecordsDocument {
  return { ...others, entries: new Map(records.map((record) => [record.id, { record }])), pieces: [] };
}

function entryOf({ record, source, members }: ListedRecord): Entry {
  const { text } = source;
  const keys = members.slice(-5).map(({ key }) => key);
  const split = keys.join() === REVIEW_KEYS ? (members.at(-6)?.value.end ?? 0) - source.start : -1;
  if (split < 0 || !text.startsWith(REVIEW_START, split)) return { record, rest: text };
  return { record, calls: text.slice(0, split), rest: text.slice(split) };
}

/** Throws a `RecordsFileError`. */
export function readDocument(text: string, fileName?: string): RecordsDocument {
  const { listed, json, ...others } = readListing(text, fileName);
  // Without its comments the text has other offsets, and kept CRLFs would mix with our line ends.
  if (json !== text || text.includes('\r'))
    return documentOf({ ...others, records: listed.map(({ record }) => record) });
  const document: RecordsDocument = { ...others, entries: new Map(), pieces: [] };
  let at = 0;
  for (const one of listed) {
    const entry = entryOf(one);
    document.entries.set(entry.record.id, entry);
    document.pieces.push(text.slice(at, one.source.start), entry.calls ?? '', entry.rest ?? '');
    at = one.source.end;
  }
  document.pieces.push(text.slice(at));
  return document;
}

const sums = new WeakMap<object, string>();
const sumOf = (text = ''): string => `${text.length}:${checksum(text)}`;

/** A checksum of the entry's text, to detect changes. Undefined for a dirty entry. */
export function checksumOfEntry(entry: Entry): string | undefined {
  if (entry.rest === undefined) return undefined;
  if (!sums.has(entry)) sums.set(entry, sumOf(entry.calls));
  return `${sums.get(entry)} ${sumOf(entry.rest)}`;
}

/** A dirty entry for a record whose review changed. It reuses the text of the calls from `old`. */
export function withReview(old: Entry, record: InspectorRecord): Entry {
  const entry = { record, calls: old.calls };
  const sum = sums.get(old);
  if (sum && old.calls !== undefined) sums.set(entry, sum);
  return entry;
}

const indented = (value: unknown, margin: string): string => stringifyJson(value, 2).replaceAll('\n', `\n${margin}`);

/** Fills in the entry's text. */
function piecesOfEntry(entry: Entry): string[] {
  if (entry.rest === undefined) {
    const { rating, comment, priority, rank, changedAt, ...calls } = entry.record;
    entry.calls ??= indented(encodeRecord(calls), MARGIN).slice(0, -`\n${MARGIN}}`.length);
    entry.rest = `,${indented({ rating, comment, priority, rank, changedAt }, MARGIN).slice(1)}`;
  }
  return [entry.calls ?? '', entry.rest];
}

/** Gives each entry its priority. It is needed only after a rating or a rank has changed. */
export function prioritize(entries: Map<string, Entry>): void {
  const priorityOf = priorities([...entries.values()].map(({ record }) => record));
  for (const [id, entry] of entries) {
    const priority = priorityOf.get(id) ?? 0;
    if (priority !== entry.record.priority) entries.set(id, withReview(entry, { ...entry.record, priority }));
  }
}

function* layOutRecords(entries: Map<string, Entry>): Work<string[]> {
  const groups = new Map<string, (Item & { createdAt: string })[]>();
  for (const [key, entry] of entries) {
    const { toolName, createdAt } = entry.record;
    const cost = entry.rest === undefined ? 50 : 1;
    if (!groups.has(toolName)) groups.set(toolName, []);
    groups.get(toolName)?.push({ key, createdAt, pieces: piecesOfEntry(entry) });
    if (isDue(cost)) yield;
  }
  const tools: Item[] = [];
  for (const [key, items] of groups) {
    // The oldest record comes first, so that adding newer ones never moves it. The first tool stays first too.
    const oldest = items.reduce((a, b) => ((compare(a.createdAt, b.createdAt) || compare(a.key, b.key)) < 0 ? a : b));
    const list = yield* layOut([oldest, ...items.filter((item) => item !== oldest)], '[]', '    ');
    tools.push({ key, pieces: [`${JSON.stringify(key)}: `].concat(list) });
  }
  return yield* layOut(tools, '{}', '  ');
}

function markersText(name: string, markers: Map<string, number>): string {
  const sorted = [...markers].sort(([a], [b]) => compare(a, b)).map(([id, time]) => [id, iso(time)]);
  return markers.size ? `\n  "${name}": ${indented(Object.fromEntries(sorted), '  ')},` : '';
}

/** The document's text, in pieces. */
export function* serializeDocument({ entries, deleted, unrated, ignored, extras }: RecordsDocument): Work<string[]> {
  const tools = [...ignored].sort(([a], [b]) => compare(a, b));
  const others = Object.entries({ ...(tools.length && { ignored: Object.fromEntries(tools) }), ...extras });
  // An unchanged line stands between any two parts that may be added.
  return ['{', markersText('deleted', deleted), `\n  "version": ${VERSION},`, markersText('unrated', unrated)].concat(
    '\n  "records": ',
    yield* layOutRecords(entries),
    others.map(([key, value]) => `\n, ${JSON.stringify(key)}: ${indented(value, '  ')}`),
    '\n}\n',
  );
}

export function serializeRecordsFile(file: RecordsFile): string {
  const document = documentOf({
    ...file,
    records: [...file.records].sort((a, b) => compare(a.createdAt, b.createdAt)),
  });
  prioritize(document.entries);
  return finishNow(serializeDocument(document)).join('');
}
