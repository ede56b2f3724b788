import type { Finding } from './diff/diff-lines.js';
import type { Span } from './difference.js';
import { applyEdits, JOINER } from './diff/edits.js';
import type { Batch, Observation, Sighting } from './evidence.js';
import { fitsForm, type Form, formOf, jitterOf, type Value } from './forms.js';
import { peersOf } from './position.js';
import { keptForm } from './survey.js';
import type { Clock } from './times.js';
import { isNumeric, wordsIn } from './tokens.js';

/** A span of a rated text that varied between control runs. */
export interface VaryingSpan {
  from: number;
  to: number;
  form: Form;
  /** What it held in the rated answer, and then in each control run. */
  texts: string[];
}

/** An insertion belongs to the span that it touches. */
export const touches = ([from, to]: Span | Sighting, [start, end]: Span | Sighting): boolean =>
  from === to || start === end ? from <= end && start <= to : from < end && start < to;

/** The sightings of a run that touch a span. They are in order, and a long line may have very many. */
export function sightingsAt({ sightings }: Observation, address: string, span: Span): Sighting[] {
  const all = Object.hasOwn(sightings, address) ? (sightings[address] ?? []) : [];
  let [low, high] = [0, all.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((all[middle] as Sighting)[1] < span[0]) low = middle + 1;
    else high = middle;
  }
  while (high < all.length && (all[high] as Sighting)[0] <= span[1]) high++;
  return all.slice(low, high).filter((seen) => touches(seen, span));
}

/** What a run had in place of a span of a rated text, and of whatever changed together with it. */
export function valueAt(run: Observation, address: string, text: string, [from, to]: Span): Value {
  const edits = sightingsAt(run, address, [from, to]).map(([from, to, now]) => ({ from, to, now }));
  return { text: edits.length ? applyEdits(text, from, to, edits) : keptForm(text.slice(from, to)), clock: run.clock };
}

function merged(spans: (Span | Sighting)[], belongTogether: (a: Span, b: Span) => boolean): Span[] {
  const all: Span[] = [];
  for (const [from, to] of spans.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
    const last = all.at(-1);
    if (last && belongTogether(last, [from, to])) last[1] = Math.max(last[1], to);
    else all.push([from, to]);
  }
  return all;
}

const differ = (texts: string[]): boolean => texts.some((text) => text !== texts[0]);

/** Words that every run has and the rated answer lacks are a steady change, whatever varies beside them. */
export function sharesNewWord(rated: string, texts: string[]): boolean {
  const [first = [], ...others] = texts.map(wordsIn);
  const old = new Set(wordsIn(rated));
  return first.some((word) => !old.has(word) && others.every((words) => words.includes(word)));
}

/** Whether the rated value could be one more of the runs' values. "none" is no id, and next week is not now. */
function isOfKind(rated: Value, form: Form): boolean {
  if (form.kind === 'choice' || fitsForm(form, rated)) return true;
  // A short id is all digits, or all letters, now and then.
  return (
    (form.kind === 'id' || form.kind === 'number' || form.kind === 'jitter') &&
    /^(?=.*\d)[\w+/=.-]+$|^[a-f]+$|[a-z][A-Z]/.test(rated.text)
  );
}

/** The spans of a rated text that varied within one batch. */
export function varyingSpans({ runs, rerun }: Batch, address: string, rated: Value): VaryingSpan[] {
  const { text, clock } = rated;
  const seen = [...runs, ...(rerun ? [rerun] : [])].flatMap((run) => sightingsAt(run, address, [0, text.length]));
  const textsAt = (span: Span, observations = runs): string[] =>
    observations.map((run) => valueAt(run, address, text, span).text);
  // A float has so few spellings that two runs often agree, so the answer that they followed counts too.
  const withOccasion = (span: Span): string[] => [
    ...(rerun ? textsAt(span, [rerun]) : [text.slice(...span)]),
    ...textsAt(span),
  ];
  const isJitter = (span: Span): boolean =>
    differ(withOccasion(span)) && jitterOf([text.slice(...span), ...withOccasion(span)]) !== undefined;
  const areOneValue = (a: Span, b: Span): boolean => {
    const gap = text.slice(a[1], b[0]);
    return JOINER.test(gap) || (gap === ' ' && !/\d/.test(text.slice(a[0], b[1])));
  };
  const varied = merged(seen, touches).filter((span) => differ(textsAt(span)) || isJitter(span));
  return merged(varied, areOneValue).flatMap((span) => {
    const own = keptForm(text.slice(...span));
    const values = runs.map((run) => valueAt(run, address, text, span));
    const texts = isJitter(span) ? [own, ...withOccasion(span)] : [own, ...values.map((value) => value.text)];
    const form = formOf(isJitter(span) ? texts.map((text) => ({ text, clock })) : [{ text: own, clock }, ...values]);
    const isWorded = /^(id|words|choice)$/.test(form.kind);
    const isSteady =
      form.kind !== 'jitter' &&
      (!isOfKind({ text: own, clock }, formOf(values)) || (isWorded && sharesNewWord(own, texts.slice(1))));
    return isSteady ? [] : [{ from: span[0], to: span[1], form, texts }];
  });
}

const orderIn = (run: Observation | undefined, address: string): Sighting[] =>
  (run && Object.hasOwn(run.sightings, address) && run.sightings[address]) || [];

/** Whether an order or some bytes were not the same in all of these runs. */
export const variesAmong = (runs: (Observation | undefined)[], address: string): boolean =>
  differ(runs.map((run) => String(orderIn(run, address))));

/** What control runs have shown about one rated answer. */
export class Noise {
  /** Those whose runs ended as the rated call did. */
  private readonly batches: Batch[];
  private orders?: Set<string>;
  private numbers?: Set<string>;

  constructor(
    private readonly all: Batch[],
    private readonly clock: Clock,
  ) {
    this.batches = all.filter(({ runs }) => runs.length > 1 && !runs.some(({ sightings }) => sightings.status));
  }

  spansAt(address: string, text: string): VaryingSpan[] {
    return this.batches.flatMap((batch) => varyingSpans(batch, address, { text, clock: this.clock }));
  }

  /** Whether this new order, or these other bytes, are noise. Lists in one field come from one piece of code. */
  explains({ address, lines }: Finding): boolean {
    if (address.endsWith(' bytes')) return this.batches.some(({ runs }) => variesAmong(runs, address));
    if (!lines)
      return (this.orders ??= this.addresses(
        ({ runs, rerun }, it) => it.endsWith(' order') && variesAmong([rerun, ...runs], it),
      )).has(peersOf(address));
    const varying = this.batches.filter(({ runs, rerun }) => variesAmong([rerun, ...runs], address));
    const moved = varying.flatMap(({ runs, rerun }) => [rerun, ...runs].flatMap((run) => orderIn(run, address)));
    return merged(moved, (a, b) => b[0] <= a[1]).some(([from, to]) => from <= lines[0] && lines[1] <= to);
  }

  /** Whether a number varied in this field of another item. */
  hasVaryingPeer(address: string): boolean {
    const isVaryingNumber = ({ runs }: Batch, it: string): boolean =>
      variesAmong(runs, it) && runs.every((run) => orderIn(run, it).every(([, , now]) => isNumeric(now)));
    return address.includes('[') && (this.numbers ??= this.addresses(isVaryingNumber)).has(peersOf(address));
  }

  /** Whether some control runs differed here and others did not, or differed otherwise. */
  isFlakyAt(address: string, span: Span): boolean {
    return this.all.some(({ runs }) => differ(runs.map((run) => String(sightingsAt(run, address, span)))));
  }

  private addresses(test: (batch: Batch, address: string) => boolean): Set<string> {
    return new Set(
      this.batches.flatMap((batch) => {
        const all = [batch.rerun, ...batch.runs].flatMap((run) => Object.keys(run?.sightings ?? {}));
        return [...new Set(all)].filter((address) => test(batch, address)).map(peersOf);
      }),
    );
  }
}
