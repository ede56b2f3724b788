import { isDue, type Work } from '../../util/work.js';
import { Alignment } from './align.js';
import type { Difference } from './difference.js';
import type { Findings } from './findings.js';
import { hashOf, mix } from './hash.js';
import type { Place } from './place.js';
import { isNearTime, volatileValues, type CallTime, type VolatileValue } from './volatile.js';

/** What every step of one comparison shares. */
export interface Context {
  calls: [before: CallTime, after: CallTime];
  findings: Findings;
}

const WINDOW = 50_000;
/** No UUID and no time holds such a character, so a text can be cut at one. */
const SAFE_CUT = /[^\dA-Fa-fTZ.,:+ -]/g;

/** A time that is equal on both sides may be near one call only, so the times near either are found. */
function* valuesIn(text: string, { calls }: Context): Work<VolatileValue[]> {
  const values: VolatileValue[] = [];
  for (let start = 0, end; start < text.length; start = end) {
    SAFE_CUT.lastIndex = start + WINDOW;
    end = SAFE_CUT.exec(text)?.index ?? text.length;
    for (const value of volatileValues(text.slice(start, end), ...calls)) {
      value.start += start;
      values.push(value);
      if (isDue(5)) yield;
    }
    if (isDue(1 + ((end - start) >> 5))) yield;
  }
  return values;
}

/** Why two texts that differ do so only in volatile values. Undefined if they differ in more. */
export function* volatileCause(before: string, after: string, context: Context): Work<Difference['volatile']> {
  const { calls } = context;
  const older = yield* valuesIn(before, context);
  const newer = older.length ? yield* valuesIn(after, context) : [];
  let cause: Difference['volatile'];
  let [from, to] = [0, 0];
  for (const [at, old] of older.entries()) {
    const fresh = newer[at];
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
export function* hashText(text: string, context: Context): Work<{ exact: number; masked: number }> {
  let [masked, uuids, at] = [1, 1, 0];
  for (const value of yield* valuesIn(text, context)) {
    masked = hashOf(text, masked, at, value.start);
    if (value.kind === 'uuid') uuids = hashOf(value.text, uuids);
    at = value.start + value.text.length;
    if (isDue(5)) yield;
  }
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
    if (isDue()) yield;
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
