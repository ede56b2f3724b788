import type { InspectorRecord, RecordOutput } from '../types.js';
import { latestCallId } from './record.js';

/** By call id. */
export type Logs = ReadonlyMap<string, string>;

export function logsOf(record: InspectorRecord | undefined): Logs {
  if (!record) return new Map();
  const { id, first, judged } = record;
  const all = [
    [id, first?.logs],
    [judged?.callId, judged?.logs],
    [latestCallId(record), record.logs],
  ];
  return new Map(all.filter((entry): entry is [string, string] => entry.every(Boolean)));
}

/** The record with these logs in place of its own. */
export function withLogs(record: InspectorRecord, byCall: Logs): InspectorRecord {
  const answerOf = <T extends RecordOutput>({ logs, ...answer }: T, callId: string): T =>
    (byCall.has(callId) ? { ...answer, logs: byCall.get(callId) } : answer) as T;
  const { id, first, judged } = record;
  return {
    ...answerOf(record, latestCallId(record)),
    ...(first && { first: answerOf(first, id) }),
    ...(judged && { judged: answerOf(judged, judged.callId) }),
  };
}
