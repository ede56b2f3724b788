import { compare } from '../../util/compare.js';
import { isDue, type Work } from '../../util/work.js';
import type { Answer } from './answer.js';
import { SHORTEST_FRESH_ID } from './forms.js';
import type { VaryingSpan } from './noise.js';
import { UUID_PATTERN } from './tokens.js';

/** A value that varies, and what a rerun has there. */
export interface FreshValue {
  span: VaryingSpan;
  now: string;
}

/** Shorter values are equal by chance. */
const SHORTEST_LINKED = 3;
const IDS = new RegExp(`${UUID_PATTERN}|[A-Za-z0-9]{${SHORTEST_FRESH_ID},}`, 'g');

/** An id that no two runs share. */
export function isFreshId({ form, texts }: VaryingSpan): boolean {
  const isLongEnough = texts.every(({ length }) => length >= SHORTEST_FRESH_ID);
  return (form.kind === 'uuid' || form.kind === 'id') && isLongEnough && new Set(texts).size === texts.length;
}

/** Whether one value was the other, or its start, in every run. */
function wasStartOf(short: VaryingSpan, long: VaryingSpan): boolean {
  const holds = (text: string, n: number): boolean =>
    text === long.texts[n] || (text.length >= SHORTEST_FRESH_ID && Boolean(long.texts[n]?.startsWith(text)));
  return short.texts.length === long.texts.length && short.texts.every(holds);
}

/** The values that break the pattern of the rated answer's ids, each with a remark that says how. */
export function* brokenPatterns(values: FreshValue[], rated: Answer, rerun: Answer): Work<Map<FreshValue, string>> {
  const broken = new Map<FreshValue, string>();
  const wasOf = ({ span }: FreshValue): string => span.texts[0] ?? '';
  const linkable = values.filter(
    (value) => wasOf(value).length >= SHORTEST_LINKED && /^(uuid|id|number)$/.test(value.span.form.kind),
  );
  let first: FreshValue | undefined;
  for (const value of linkable.sort((a, b) => compare(wasOf(a), wasOf(b)))) {
    if (!first || !wasStartOf(first.span, value.span)) first = value;
    else if (wasOf(first) === wasOf(value) ? value.now !== first.now : !value.now.startsWith(first.now)) {
      for (const one of [first, value]) broken.set(one, 'it no longer matches the id in another place');
    }
    if (isDue()) yield;
  }

  const carried = new Map(rerun.run?.carried);
  const owners = new Map([...carried].map(([was, now]) => [now, was]));
  const ids = new Map<string, FreshValue>();
  for (const value of values.filter(({ span }) => isFreshId(span))) {
    const owner = owners.get(value.now) ?? wasOf(value);
    if (owner !== wasOf(value)) broken.set(value, 'it is now the same as another id');
    if (carried.has(wasOf(value))) broken.set(value, 'it is no longer the id from the setup');
    owners.set(value.now, owner);
    ids.set(value.now, value);
  }
  for (const text of ids.size ? [rated.body.input, rated.body.result] : []) {
    for (const [id] of text?.matchAll(IDS) ?? []) {
      const value = ids.get(id);
      if (value) broken.set(value, 'it was fresh on each run, and is now an id that existed');
      if (isDue(2)) yield;
    }
  }
  return broken;
}
