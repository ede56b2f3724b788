import { type Logs, logsOf, withLogs } from '../../model/records/logs.js';
import {
  buildRecord,
  callOf,
  callsOf,
  judgedCallOf,
  latestCallId,
  outputOfCall,
  reviewOf,
} from '../../model/records/record.js';
import type { CallWithBody, InspectorRecord, RecordOutput } from '../../model/types.js';
import { checksum } from '../../util/checksum.js';
import { iso } from '../../util/format.js';
import { aName, aString, aTime, Fields, requireVersion } from '../../util/json/fields.js';
import { stringifyJson } from '../../util/json/json.js';
import { readJsonFile } from '../../util/json/syntax.js';
import { JsonText } from '../../util/json/text.js';
import { readOutput } from './format.js';
import { withExactText, encodeRecord } from './spelling.js';

const VERSION = 1;

/** The latest rerun by watching or by an agent. */
export interface PrivateRerun extends RecordOutput {
  callId: string;
  startedAt: string;
  /** The `basisOf` its record when it ran. The rerun is stale once that differs. */
  basis: string;
}

/** The parts of a rated record that are kept out of the records file. */
export interface PrivateRecord {
  id: string;
  logs: Logs;
  rerun?: PrivateRerun;
}

type Request = Pick<InspectorRecord, 'server' | 'toolName' | 'input'>;

/**
 * Identifies a version of a record by its request and its latest call. Another branch may have another under one id.
 */
export const basisOf = ({ server, toolName, input }: Request, latestId: string): string =>
  `${latestId} ${checksum(JSON.stringify([server, toolName, input]))}`;

export const basisOfRecord = (record: InspectorRecord): string => basisOf(record, latestCallId(record));

export function privateRerunOf(record: InspectorRecord, rerun: CallWithBody): PrivateRerun {
  const { id: callId, startedAt } = rerun.call;
  return { callId, startedAt: iso(startedAt), basis: basisOfRecord(record), ...outputOfCall(rerun) };
}

export function callOfRerun(record: Request & { id: string }, rerun: PrivateRerun): CallWithBody {
  const { call, body } = callOf(record, rerun, rerun.callId, rerun.startedAt);
  return { call: { ...call, unasked: true }, body };
}

/** Adds the private logs to a record from the records file, and the private rerun unless that is stale. */
export function withPrivate(listed: InspectorRecord, { logs, rerun }: PrivateRecord): InspectorRecord {
  const record = withLogs(listed, new Map([...logs, ...logsOf(listed)]));
  const [first] = callsOf(record);
  if (!first || rerun?.basis !== basisOfRecord(record)) return record;
  return buildRecord(first, callOfRerun(record, rerun), reviewOf(record), record.priority, judgedCallOf(record));
}

export function serializePrivateRecord({ id, logs, rerun }: PrivateRecord): string {
  const content = { version: VERSION, id, logs: Object.fromEntries(logs), rerun: rerun && encodeRecord(rerun) };
  return `${stringifyJson(content, 2)}\n`;
}

function readRerun(fields: Fields, file: JsonText): PrivateRerun {
  const rerun = {
    callId: fields.required('callId', aName),
    startedAt: iso(fields.required('startedAt', aTime)),
    basis: fields.required('basis', aString),
    ...readOutput(fields),
  };
  const source = file.members().findLast(({ key }) => key === 'rerun');
  return withExactText(rerun, source?.value.members() ?? []);
}

export function parsePrivateRecord(text: string): PrivateRecord {
  const { value, json } = readJsonFile(text);
  const file = new Fields(value, '');
  requireVersion(file, VERSION);
  const [logs, rerun] = [file.child('logs'), file.child('rerun')];
  return {
    id: file.required('id', aName),
    logs: new Map(logs && Object.keys(logs.raw).map((callId) => [callId, logs.required(callId, aString)])),
    rerun: rerun && readRerun(rerun, new JsonText(json)),
  };
}
