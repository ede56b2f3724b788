import { isDue, type Work } from '../../util/work.js';
import { Alignment } from './align.js';
import type { Difference } from './difference.js';
import type { Findings } from './findings.js';
import { hashOf, mix } from './hash.js';
import type { Place } from './place.js';
import { isNearTime, volatileValues, type CallTime } from './volatile.js';

/** What every step of one comparison shares. */
export interface Context {
  calls: [before: CallTime, after: CallTime];
  findings: Findings;
}

/** Why two texts that differ do so only in volatile values. Undefined if they differ in more. */
export function* volatileCause(before: string, after: string, { calls }: Context): Work<Difference['volatile']> {
  // A time that is equal on both sides may be near one call only, so both calls find values and each then checks its own.
  const newer = volatileValues(after, ...calls);
  let cause: Difference['volatile'];
  let [from, to] = [0, 0];
  for (const old of volatileValues(before, ...calls)) {
    const { value: fresh } = newer.next();
    if (fresh?.form !== old.form || before.slice(from, old.start) !== after.slice(to, fresh.start)) return undefined;
    if (old.text !== fresh.text) {
      if (old.kind === 'time' && !(isNearTime(old.text, calls[0]) && isNearTime(fresh.text, calls[1])))
        return undefined;
      cause ??= old.kind;
    }
    from = old.start + old.text.length;
    to = fresh.start + fresh.text.length;
    if (isDue(10)) yield;
  }
  return before.slice(from) === after.slice(to) ? cause : undefined;
}

/** Two hashes of a text without its near times: `exact` covers its UUIDs, and `masked` does not. */
export function* hashText(text: string, { calls }: Context): Work<{ exact: number; masked: number }> {
  let [masked, uuids, at] = [1, 1, 0];
  for (const value of volatileValues(text, ...calls)) {
    masked = hashOf(text, masked, at, value.start);
    if (value.kind === 'uuid') uuids = hashOf(value.text, uuids);
    at = value.start + value.text.length;
    if (isDue(5)) yield;
  }
  if (isDue(1 + (text.length >> 6))) yield;
  masked = hashOf(text, masked, at);
  return { exact: mix(masked, uuids), masked };
}

interface Lines {
  texts: string[];
  exact: number[];
  masked: number[];
}

function* linesOf(text: string, context: Context): Work<Lines> {
  const lines: Lines = { texts: [], exact: [], masked: [] };
  for (let start = 0, end; start <= text.length; start = end + 1) {
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    const line = text.slice(start, end);
    lines.texts.push(line);
    const { exact, masked } = yield* hashText(line, context);
    lines.exact.push(exact);
    lines.masked.push(masked);
  }
  return lines;
}

/** Compares by lines. Changed lines that follow each other are one difference. */
export function* compareLines(before: string, after: string, place: Place, context: Context): Work<void> {
  const older = yield* linesOf(before, context);
  const newer = yield* linesOf(after, context);
  const alignment = new Alignment(older.texts.length, newer.texts.length);
  yield* alignment.pairEqual([older.exact, newer.exact], [older.masked, newer.masked]);

  let hunk: { line: number; removed: string[]; added: string[] } | undefined;
  const endHunk = (): void => {
    if (!hunk) return;
    const { line, removed, added } = hunk;
    const kind = !removed.length ? 'added' : !added.length ? 'removed' : 'changed';
    const sides = {
      ...(kind !== 'added' && { before: removed.join('\n') }),
      ...(kind !== 'removed' && { after: added.join('\n') }),
    };
    context.findings.add(place.difference({ kind, line, ...sides }));
    hunk = undefined;
  };
  let line = 1;
  for (const [from, to] of alignment.steps()) {
    const [old, fresh] = [older.texts[from], newer.texts[to]];
    const mayBeVolatile = old !== undefined && fresh !== undefined && old !== fresh;
    const volatile = mayBeVolatile ? yield* volatileCause(old, fresh, context) : undefined;
    if (old === fresh || volatile) endHunk();
    else {
      hunk ??= { line, removed: [], added: [] };
      if (old !== undefined) hunk.removed.push(old);
      if (fresh !== undefined) hunk.added.push(fresh);
    }
    if (volatile)
      context.findings.add(place.difference({ kind: 'changed', line, before: old, after: fresh, volatile }));
    if (fresh !== undefined) line++;
    if (isDue()) yield;
  }
  endHunk();
}
