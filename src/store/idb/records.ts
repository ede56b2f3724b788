import { recordIdOf } from '../../model/calls/call.js';
import type { Call, CallWithBody, RecordSummary, Tool } from '../../model/types.js';
import { parseJson } from '../../util/json/json.js';
import type { Retention } from '../store.js';
import type { Meta, ReadTransaction, StoredCall, UnratedTotals } from './schema.js';
import { withoutCancelledReruns, byStart } from '../../model/records/judged.js';

export const isPresent = <T>(value: T | undefined): value is T => value !== undefined;

/** The keys of a compound index that begin with `value`. An array sorts after every other kind of key. */
export const startingWith = (value: string): IDBKeyRange => IDBKeyRange.bound([value], [value, []]);

export const metaOf = <Key extends keyof Meta>(tx: ReadTransaction, key: Key): Promise<Meta[Key] | undefined> =>
  tx.objectStore('meta').get(key) as Promise<Meta[Key] | undefined>;

/** The tool with this hash, or the tools of the list with it. */
export async function toolsOf(tx: ReadTransaction, hash: string): Promise<Tool[]> {
  const store = tx.objectStore('definitions');
  const found = await store.get(hash);
  const tools = found?.members ? await Promise.all(found.members.map((member) => store.get(member))) : [found];
  return tools.flatMap((tool) => (tool?.text === undefined ? [] : [parseJson(tool.text) as Tool]));
}

/** The first call, then its reruns from old to new. None when there is no such record. */
export async function callsOfRecord(tx: ReadTransaction, id: string): Promise<StoredCall[]> {
  const calls = tx.objectStore('calls');
  const [first, reruns] = await Promise.all([calls.get(id), calls.index('rerunOf').getAll(id)]);
  return first && !first.rerunOf ? [first, ...reruns.sort(byStart)] : [];
}

/** Records that were deleted and can still be restored. No list shows them. */
export async function hiddenIds(tx: ReadTransaction): Promise<Set<string>> {
  return new Set(await tx.objectStore('deletions').index('eraseAt').getAllKeys());
}

/** The calls with these ids, in order, without the missing and the hidden ones. */
export async function visibleCalls(tx: ReadTransaction, ids: string[]): Promise<StoredCall[]> {
  const store = tx.objectStore('calls');
  const [hidden, calls] = await Promise.all([hiddenIds(tx), Promise.all(ids.map((id) => store.get(id)))]);
  return calls.filter(isPresent).filter((call) => !hidden.has(recordIdOf(call)));
}

export async function rowOf(tx: ReadTransaction, latest: Call): Promise<RecordSummary> {
  const id = recordIdOf(latest);
  const [first = latest, review] = await Promise.all([
    latest.rerunOf ? tx.objectStore('calls').get(id) : latest,
    tx.objectStore('reviews').get(id),
  ]);
  return { id, first, latest, review };
}

export async function summaryOf(tx: ReadTransaction, id: string): Promise<RecordSummary | undefined> {
  const [calls, review] = await Promise.all([callsOfRecord(tx, id), tx.objectStore('reviews').get(id)]);
  const [first] = calls;
  return first && { id, first, latest: withoutCancelledReruns(calls).at(-1) ?? first, review };
}

export async function summariesOf(tx: ReadTransaction, ids: string[]): Promise<RecordSummary[]> {
  const [hidden, summaries] = await Promise.all([hiddenIds(tx), Promise.all(ids.map((id) => summaryOf(tx, id)))]);
  return summaries.filter(isPresent).filter(({ id }) => !hidden.has(id));
}

export async function withBody(tx: ReadTransaction, call: Call): Promise<CallWithBody> {
  const body = await tx.objectStore('bodies').get(call.id);
  if (!body) throw new Error('This call was deleted.');
  return { call, body };
}

export const exceeds = (totals: UnratedTotals | undefined, limits: Retention): boolean =>
  totals !== undefined && (totals.calls > limits.maxUnratedCalls || totals.size > limits.maxUnratedBytes);
