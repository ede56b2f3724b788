import { isDue, type Work } from '../../util/work.js';
import { type Answer, clockOf } from './answer.js';
import type { Finding, Sink } from './diff/diff-lines.js';
import { diffAnswers } from './diff/differ.js';
import type { Cause, Span } from './difference.js';
import { type Edit, LONGEST_VALUE } from './diff/edits.js';
import type { Observation, Sighting } from './evidence.js';
import { hashOf } from './diff/hash.js';
import { KnownNoise } from './known-noise.js';
import { nameOf, rulingOn } from './rules.js';
import { sortEdits, Tally } from './tally.js';
import { Tokenizer } from './tokens.js';

/** Past this many open differences, the rest are only counted. */
export const MAX_OPEN = 50_000;
const MAX_COPIES = 500_000;

/** A value that is too long to keep is known by its hash. */
export const keptForm = (text: string): string => (text.length > LONGEST_VALUE ? `\0${hashOf(text)}` : text);

/** The same for a difference and for its copy in a text block, whose path and layout are others. */
function identityOf({ position, kind, before = '', after = '', value = '', isText }: Finding): number {
  const sample = (text: string): string =>
    isText ? text.slice(0, 5000) : text.slice(0, 400).replace(/\s/g, '').slice(0, 100);
  const key = /^(result|text|content)$/.test(position.key) ? '' : position.key;
  return hashOf([key, kind, sample(before), sample(after), value].join('\n'));
}

export function observationOf(findings: Finding[], answer: Answer): Observation {
  const sightings = new Map<string, Sighting[]>();
  for (const { address, edits, value, lines = [0, 0] as Span } of findings) {
    const seen = sightings.get(address) ?? [];
    sightings.set(address, seen);
    if (value !== undefined) seen.push([...lines, value]);
    else if (!edits) seen[0] = [0, 0, ''];
    else for (const { from, to, now } of edits) seen.push([from, to, keptForm(now)]);
  }
  return { clock: clockOf(answer), sightings: Object.fromEntries(sightings) };
}

/** Words that only changed places, as those of a set that is joined by commas. */
function asNewOrder(finding: Finding): Finding {
  const { edits = [], address } = finding;
  const [was, now] = [edits.map((edit) => edit.was), edits.map((edit) => edit.now)];
  if (edits.length < 2 || String(was.toSorted()) !== String(now.toSorted())) return finding;
  return { ...finding, address: `${address} order`, value: String(hashOf(String(now))) };
}

/** How an answer differs from the rated one, sorted as far as that needs no evidence. */
export class Survey implements Sink {
  stage: Sink['stage'];
  readonly tokenizer: Tokenizer;
  readonly known: KnownNoise;
  /** What only evidence can settle. */
  readonly open: Finding[] = [];
  /** How many more there were than `MAX_OPEN`. */
  unseen = 0;
  readonly noise = new Tally();
  /** What the user made count. */
  readonly counted: Finding[] = [];
  private readonly originals = new Map<number, number>();
  private size = 0;

  private constructor(
    readonly rated: Answer,
    readonly answer: Answer,
    private readonly rules: readonly string[],
  ) {
    this.tokenizer = new Tokenizer([rated.run?.project, answer.run?.project]);
    this.known = new KnownNoise([rated, answer]);
  }

  static *of(rated: Answer, answer: Answer, rules: readonly string[] = []): Work<Survey> {
    const survey = new Survey(rated, answer, rules);
    yield* diffAnswers(rated, answer, survey);
    survey.originals.clear();
    return survey;
  }

  /** What is kept of it as evidence. */
  get observation(): Observation {
    return { ...observationOf(this.open, this.answer), ...(this.unseen && { isCut: true }) };
  }

  *add(finding: Finding): Work<void> {
    if (isDue(5 + 5 * (finding.edits?.length ?? 0))) yield;
    if (this.isCopy(finding)) return;
    for (const [kind, edits] of sortEdits(finding, (edit) => this.sort(finding, edit))) {
      if (kind && kind !== 'counts') this.noise.add(finding, edits, { cause: kind });
      else if ((this.size += edits?.length ?? 1) > MAX_OPEN && this.open.length + this.counted.length) this.unseen++;
      else if (kind) this.counted.push({ ...finding, edits });
      else this.open.push(asNewOrder({ ...finding, edits }));
    }
  }

  private sort(finding: Finding, edit?: Edit): Cause | 'counts' | undefined {
    const ruling = this.rules.length ? rulingOn(this.rules, nameOf(finding, edit)) : undefined;
    if (ruling || finding.isEcho) return ruling ?? 'echo';
    return (
      edit &&
      this.known.causeOf(
        edit,
        !finding.line && edit.was === finding.before ? finding.position.key : keyBefore(finding, edit),
      )
    );
  }

  /** What differs in the structured content and again in the text is one difference. */
  private isCopy(finding: Finding): boolean {
    const { stage, originals } = this;
    if (!stage || (stage === 'blocks' && !originals.size)) return false;
    const identity = identityOf(finding);
    const count = originals.get(identity) ?? 0;
    if (stage === 'structured' && originals.size < MAX_COPIES) originals.set(identity, count + 1);
    else if (stage === 'blocks' && count) return Boolean(originals.set(identity, count - 1));
    return false;
  }
}

/** The key in front of a value in text, as in `took_ms: 3`. */
export const keyBefore = ({ before = '' }: Pick<Finding, 'before'>, { from }: Pick<Edit, 'from'>): string =>
  /([\w-]+(?: \(\w+\))?)["'*]*\s*[:=]\s*["'*]*\s*$/.exec(before.slice(Math.max(0, from - 50), from))?.[1] ?? '';
