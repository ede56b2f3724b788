import { buildCall } from '../../model/calls/call.js';
import { messageOf } from '../../util/errors.js';
import { anArray, expect } from '../../util/json/fields.js';
import { type CheckedCall, readImportedCall } from '../../model/calls/imported-call.js';
import { isObject } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { WORTH_DIGESTING } from '../../store/housekeeping.js';
import type { Core } from '../core.js';

const BATCH = 500;
/** Tokens are counted as a batch is built, which must not hold up the page for long. */
const BATCH_MS = 200;

export type OnProgress = (done: number, total: number) => void;

export interface ImportResult {
  imported: number;
  /** Calls whose ids were seen before. */
  skipped: number;
  /** The entries that were left out, and why. */
  errors: { index: number; id?: string; message: string }[];
  /** Present when the store's limits then removed its oldest calls, whether they were just imported or not. */
  dropped?: { calls: number; sessions: number };
}

/** A first call is then stored before its reruns. Calls of one millisecond follow the direction of the list. */
function oldestFirst(calls: CheckedCall[]): CheckedCall[] {
  const byTime = (a: CheckedCall, b: CheckedCall): number => a.start.startedAt - b.start.startedAt;
  const [first, last] = [calls[0], calls.at(-1)];
  if (first && last && byTime(first, last) > 0) calls.reverse();
  return calls.sort(byTime);
}

/** `source` is the text that `entries` were parsed from, which keeps each result as it is spelled. */
export async function importCalls(
  core: Core,
  entries: unknown,
  { source, replace, onProgress }: { source?: JsonText; replace?: boolean; onProgress?: OnProgress } = {},
): Promise<ImportResult> {
  const list = expect(entries, anArray, 'The calls');
  const sources = source?.items();
  const errors: ImportResult['errors'] = [];
  const checked = new Map<string, CheckedCall>();
  for (const [index, entry] of list.entries()) {
    const id = isObject(entry) && typeof entry.id === 'string' ? entry.id : undefined;
    try {
      const call = readImportedCall(entry, `calls[${index}]`, sources?.[index]);
      if (replace || !checked.has(call.start.id)) checked.set(call.start.id, call);
    } catch (error) {
      errors.push({ index, id, message: `${messageOf(error)}${id ? ` (id "${id}")` : ''}.` });
    }
  }
  const { store } = core;
  const calls = oldestFirst([...checked.values()]);
  // No pruning runs meanwhile, so the result can tell of all that the limits take.
  const outcome = await store.exclusively('retention', async () => {
    let imported = 0;
    for (let done = 0; done < calls.length;) {
      onProgress?.(done, calls.length);
      const [batch, deadline] = [
        new Array<Parameters<typeof store.importCalls>[0][number]>(),
        performance.now() + BATCH_MS,
      ];
      for (const { start, end, ...session } of calls.slice(done, done + BATCH)) {
        batch.push({ ...buildCall(start, end, core.countTokens), ...session });
        if (performance.now() > deadline) break;
      }
      imported += await store.importCalls(batch, replace);
      done += batch.length;
    }
    const result = { imported, skipped: list.length - imported - errors.length, errors };
    const dropped = await store.prune(core.options);
    return dropped.calls ? { ...result, dropped } : result;
  });
  // A search would otherwise compete with this work, and read every call by itself.
  if (outcome.imported >= WORTH_DIGESTING) await store.buildDigests(WORTH_DIGESTING).catch(core.report);
  return outcome;
}
