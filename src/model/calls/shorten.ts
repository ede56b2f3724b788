import { head } from '../../util/format.js';
import { jsonInText, stringifyJson } from '../../util/json/json.js';
import { compilePath } from '../../util/json/locate.js';
import { formatStep, type PathStep } from '../../util/json/path.js';
import { compactJson, type JsonMember, JsonText } from '../../util/json/text.js';
import { type Output, outputText, structuredText } from './content.js';

/** What a shortened JSON text aims for, in characters. */
const SHAPE_LENGTH = 2000;
/** The length reserved for a note on what was left out. It is also each value's minimum budget. */
const NOTE_LENGTH = 80;
const SUGGESTED_ITEMS = 10;
/** A selected value was asked for, so more of it is given. */
const SELECTION_LIMIT = 20_000;

/** Undefined where no `select` leads to the value. */
type Path = string | undefined;

const pathTo = (path: Path, step: PathStep): Path => path && path + formatStep(step);
const noteOn = (what: string, path: Path): string => `… ${what}${path ? `: select ${path}` : ''}`;

function wholeIfItFits({ text }: JsonText, room: number): string | undefined {
  const compact = text.length <= room * 10 ? compactJson(text) : text;
  return compact.length <= room ? compact : undefined;
}

function shapeString({ text }: JsonText, room: number, path: Path): string {
  const value = JSON.parse(text) as string;
  const start = head(value, Math.max(20, Math.min(room - NOTE_LENGTH, 400)));
  return start === value
    ? text
    : JSON.stringify(start + noteOn(`${value.length - start.length} more characters`, path));
}

/** Keeps the first items and the last one, which shows where a page ends. */
function shapeArray(items: JsonText[], room: number, path: Path): string {
  const lastItem = items.length > 1 ? items.at(-1) : undefined;
  const last = lastItem && wholeIfItFits(lastItem, room / 2 - NOTE_LENGTH);
  const count = items.length - (last ? 1 : 0);
  const parts: string[] = [];
  let left = room - NOTE_LENGTH - (last?.length ?? 0);
  for (const item of items.slice(0, Math.min(count, room))) {
    const part = parts.length || left < NOTE_LENGTH ? wholeIfItFits(item, left) : shape(item, left, pathTo(path, 0));
    if (part === undefined) break;
    parts.push(part);
    left -= part.length + 1;
  }
  const slice = path && `${path}[${parts.length}:${Math.min(parts.length + SUGGESTED_ITEMS, count)}]`;
  if (parts.length < count)
    parts.push(JSON.stringify(noteOn(`${count - parts.length} more of ${items.length} items`, slice)));
  return `[${[...parts, ...(last ? [last] : [])].join()}]`;
}

/** Small values get their budget first, so that they survive beside a big one. */
function shapeObject(members: JsonMember[], room: number, path: Path): string {
  let left = room - NOTE_LENGTH;
  const leastFor = ({ value }: JsonMember): number => Math.min(value.text.length, NOTE_LENGTH);
  const kept = members.filter((member) => {
    const cost = member.keyText.length + 2 + leastFor(member);
    if (cost > left) return false;
    left -= cost;
    return true;
  });
  const shown = new Map<JsonMember, string>();
  for (const member of [...kept].sort((a, b) => a.value.text.length - b.value.text.length)) {
    const share = Math.max(0, Math.floor(left / (kept.length - shown.size)));
    const part = shape(member.value, leastFor(member) + share, pathTo(path, member.key));
    left -= part.length - leastFor(member);
    shown.set(member, part);
  }
  const parts = kept.map((member) => `${member.keyText}:${shown.get(member)}`);
  const next = members.find((member) => !shown.has(member));
  if (next) {
    const nextPath = next.key.length < NOTE_LENGTH ? pathTo(path, next.key) : undefined;
    parts.push(`"…":${JSON.stringify(noteOn(`${members.length - kept.length} more keys`, nextPath))}`);
  }
  return `{${parts.join()}}`;
}

function shape(value: JsonText, room: number, path: Path): string {
  const whole = wholeIfItFits(value, room);
  if (whole !== undefined) return whole;
  if (value.text.startsWith('[')) return shapeArray(value.items(), room, path);
  if (value.text.startsWith('{')) return shapeObject(value.members(), room, path);
  return value.text.startsWith('"') ? shapeString(value, room, path) : JSON.stringify(noteOn('a long number', path));
}

/**
 * A text of up to `limit` characters as it is. Longer JSON becomes a small JSON of the same shape, with notes on what is
 * left out; any other text is cut.
 * @param path The JSONPath that selects this text's value, for the notes.
 */
export function shorten(text: string, limit: number, path?: string): string {
  if (text.length <= limit) return text;
  if (jsonInText(text)) return shape(new JsonText(text), Math.min(limit, SHAPE_LENGTH), path);
  return `${head(text, limit)}\n[truncated: the first ${limit} of ${text.length} characters are shown]`;
}

export interface ShortOutput {
  output: string;
  /** As JSON text, when `output` does not already hold it. */
  structuredContent?: string;
  truncated?: true;
}

/** A result for a model to read, with nothing in it twice. */
export function shortenOutput(result: Output, limit: number): ShortOutput {
  const text = outputText(result);
  const json = result.structuredContent === undefined ? undefined : stringifyJson(result.structuredContent);
  const isRepeated = json === undefined || json === text || json === stringifyJson(jsonInText(text));
  const structured = isRepeated ? undefined : compactJson(structuredText(result) ?? json);
  return {
    // Paths lead into the structured content where there is any.
    output: shorten(text, limit, structured === undefined ? '$' : undefined),
    ...(structured !== undefined && { structuredContent: shorten(structured, limit, '$') }),
    ...(Math.max(text.length, structured?.length ?? 0) > limit && { truncated: true }),
  };
}

/** Shortens the result of `select`. A list of several matches gets no suggested paths, since none leads into it. */
export function shortenSelection(json: string, path: string): ShortOutput {
  const output = shorten(json, SELECTION_LIMIT, compilePath(path).singularQuery() ? path : undefined);
  return output === json ? { output } : { output, truncated: true };
}

const LOG_LENGTH = { success: 400, failure: 2000 };

/** The end of a call's logs. After a success they seldom help, so less of them is kept. */
export function briefLogs(logs: string | undefined, isError: boolean): string | undefined {
  const length = LOG_LENGTH[isError ? 'failure' : 'success'];
  if (!logs || logs.length <= length) return logs;
  const tail = logs.slice(-length);
  // From the start of a line, unless the last one is longer.
  return `[Earlier lines were left out.]\n${tail.slice(tail.trimEnd().indexOf('\n') + 1).replace(/^[\udc00-\udfff]/, '')}`;
}
