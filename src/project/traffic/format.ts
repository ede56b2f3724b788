import { aName, anAmount, aString, aTime, Fields, oneOf, requireVersion } from '../../util/json/fields.js';
import { iso } from '../../util/format.js';
import { parseJson, roundNumbers, stringifyJson } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { type CallContext, type CallEnd, type CallStart, STATUSES, type Tool } from '../../model/types.js';
import {
  contextOf,
  decodeEnd,
  decodeRoots,
  decodeStart,
  decodeTools,
  encodeEnd,
} from '../../model/calls/call-codec.js';

// The lines of a traffic log. docs/formats.md describes the format, which every later release must still read.

export const TRAFFIC_VERSION = 1;
export const LOG_EXTENSION = '.jsonl';
export const MAX_LINE_BYTES = 100_000_000;

/** A running tap touches its log this often, so that silence means a crash and an idle log does not grow. */
export const HEARTBEAT_MS = 4000;

export interface LoggedSession {
  clientName?: string;
  server: string;
  startedAt: number;
}

export type LoggedCall = Omit<CallStart, 'server' | 'sessionId'>;

export type TrafficEntry =
  | { type: 'session'; session: LoggedSession }
  | { type: 'call'; call: LoggedCall; end: CallEnd }
  | { type: 'tools'; tools: Tool[] }
  /** `unlogged` counts the calls that could not be written. */
  | { type: 'end'; endedAt: number; unlogged?: number };

/** One line, with its line feed. */
export function formatEntry(entry: TrafficEntry): string {
  const { type } = entry;
  const fields =
    type === 'session'
      ? { type, version: TRAFFIC_VERSION, ...entry.session, startedAt: iso(entry.session.startedAt) }
      : type === 'call'
        ? { type, ...entry.call, startedAt: iso(entry.call.startedAt), ...encodeEnd(entry.end) }
        : type === 'tools'
          ? entry
          : { ...entry, endedAt: iso(entry.endedAt) };
  return `${stringifyJson(fields)}\n`;
}

function readSession(fields: Fields): LoggedSession {
  requireVersion(fields, TRAFFIC_VERSION);
  return {
    clientName: fields.optional('clientName', aString),
    server: fields.required('server', aName),
    startedAt: fields.required('startedAt', aTime),
  };
}

function readCall(fields: Fields, line: string): { call: LoggedCall; end: CallEnd } {
  const start = decodeStart(fields);
  return {
    // The store cannot hold an `ExactNumber`.
    call: { ...start, ...(roundNumbers(contextOf(start)) as CallContext), input: fields.required('input', aString) },
    end: {
      ...decodeEnd(fields, new JsonText(line)),
      status: fields.required('status', oneOf(STATUSES)),
      ...(fields.raw.roots !== undefined && { replies: decodeRoots(fields) }),
    },
  };
}

/** Throws for a faulty line. A type of line that a later release added gives undefined. */
export function parseEntry(line: string): TrafficEntry | undefined {
  const fields = new Fields(parseJson(line), '');
  const type = fields.required('type', aName);
  if (type === 'session') return { type, session: readSession(fields) };
  if (type === 'call') return { type, ...readCall(fields, line) };
  if (type === 'tools') return { type, tools: decodeTools(fields) };
  if (type !== 'end') return undefined;
  return { type, endedAt: fields.required('endedAt', aTime), unlogged: fields.optional('unlogged', anAmount) };
}
