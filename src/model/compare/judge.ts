import { isDue, type Work } from '../../util/work.js';
import { clockOf } from './answer.js';
import type { Finding } from './diff/diff-lines.js';
import { reasonFor } from './diff/diff-text.js';
import type { Cause, Comparison, Doubt, Span } from './difference.js';
import { applyEdits, type Edit } from './diff/edits.js';
import type { Batch, Check, Evidence, Observation } from './evidence.js';
import { fitsForm, formOf, jitterOf, mayVary, nearlyFits, SHORTEST_FRESH_ID, type Value } from './forms.js';
import { brokenPatterns, type FreshValue, isFreshId } from './id-pattern.js';
import { Noise, sharesNewWord, sightingsAt, touches, valueAt, variesAmong, type VaryingSpan } from './noise.js';
import { keptForm, type Survey } from './survey.js';
import { sortEdits, Tally } from './tally.js';
import { isNumeric } from './tokens.js';

export const CONFIRMING_RUNS = 2;
/** An order or a float has so few values that three runs agree by chance. */
const RUNS_FOR_AN_ORDER = 4;
const RUNS_FOR_A_FLOAT = 6;

/** All that a verdict rests on, beside the two answers. */
export interface Grounds extends Pick<Evidence, 'controls' | 'mayNeedSetup'> {
  check: Omit<Check, 'against'>;
}

export interface Judgement extends Comparison {
  /** One more run could change the verdict. If `later`, it must start over a second after the last one. */
  wantsRun?: 'now' | 'later';
}

/** What a difference is. A `remark` means that it is real. */
type Ruling = `cause ${Cause}` | `doubt ${Doubt}` | `remark ${string}` | 'real';

/** An edit's span with noise around it. */
interface NoisyEdit extends FreshValue {
  fits: boolean;
}

const spanOf = (edit?: Edit): Span => (edit ? [edit.from, edit.to] : [0, Infinity]);

class Judge {
  private readonly noise: Noise;
  private readonly batches: Batch[];
  private readonly runs: Observation[];
  private readonly noisy = new Map<Edit, NoisyEdit>();
  private broken = new Map<FreshValue, string>();
  private awaitsRun = false;
  private mayFollowClock = false;
  private awaitsFreshId = false;
  /** How many runs it takes to be sure of the surest difference. */
  private runsToBeSure?: number;

  constructor(
    private readonly survey: Survey,
    private readonly grounds: Grounds,
  ) {
    const { controls = [], check } = grounds;
    this.runs = check.runs;
    const own =
      check.isRatedCode && check.runs.length > 1
        ? [{ runs: check.runs, rerun: survey.observation, lacksSetup: !check.hadState }]
        : [];
    this.batches = [...controls, ...own];
    this.noise = new Noise(this.batches, clockOf(survey.rated));
  }

  *judge(): Work<Judgement> {
    const { survey } = this;
    for (const finding of survey.open) {
      this.findNoise(finding);
      if (isDue(20)) yield;
    }
    const fitting = new Set([...this.noisy.values()].filter(({ fits }) => fits));
    this.broken = yield* brokenPatterns([...fitting], survey.rated, survey.answer);

    const [real, doubtful, measured] = [new Tally(), new Tally(), new Tally()];
    for (const finding of survey.counted) real.add(finding, finding.edits, { remark: 'you made it count' });
    for (const finding of survey.open) {
      const whole = finding.value === undefined ? undefined : this.rule(finding);
      for (const [ruling, edits] of sortEdits(finding, (edit) => whole ?? this.rule(finding, edit))) {
        const detail = ruling.slice(ruling.indexOf(' ') + 1);
        if (ruling.startsWith('cause')) measured.add(finding, edits, { cause: detail as Cause });
        else if (ruling.startsWith('doubt')) doubtful.add(finding, edits, { doubt: detail as Doubt });
        else real.add(finding, edits, ruling === 'real' ? {} : { remark: detail });
      }
      if (isDue(20)) yield;
    }

    const volatileTotal = measured.total + survey.noise.total;
    const unsettled = doubtful.total + survey.unseen;
    const change = real.total ? 'changed' : unsettled ? 'unknown' : volatileTotal ? 'volatile' : 'same';
    return {
      change,
      reason: change === 'unknown' ? reasonFor(doubtful.kept, this.grounds.check.obstacle) : undefined,
      differences: [...real.kept, ...doubtful.kept],
      total: real.total + unsettled,
      doubtful: real.total ? doubtful.total : unsettled,
      volatile: [...measured.kept, ...survey.noise.kept],
      volatileTotal,
      wantsRun: this.wantedRun(),
    };
  }

  private wantedRun(): Judgement['wantsRun'] {
    const { runs, grounds } = this;
    if (grounds.check.obstacle) return undefined;
    if (this.awaitsFreshId) return runs.length ? 'later' : 'now';
    // Without controls, a value that is made from the second would look steady.
    if (this.awaitsRun) return runs.length && this.mayFollowClock && !grounds.controls?.length ? 'later' : 'now';
    return runs.length < (this.runsToBeSure ?? 0) ? 'now' : undefined;
  }

  /** Notes the edits that lie in a span that varied, and whether the span is still of its form. */
  private findNoise({ address, edits, value, before = '' }: Finding): void {
    if (!edits || value !== undefined) return;
    const clock = clockOf(this.survey.answer);
    let next = 0;
    for (const span of this.noise.spansAt(address, before)) {
      const range: Span = [span.from, span.to];
      if ((edits[next - 1]?.to ?? -1) >= span.from) next = 0;
      while (next < edits.length && (edits[next] as Edit).to < span.from) next++;
      let end = next;
      while (end < edits.length && (edits[end] as Edit).from <= span.to) end++;
      const inside = edits.slice(next, end).filter((edit) => touches(spanOf(edit), range));
      if (inside.some(({ from, to }) => from < span.from || to > span.to)) continue;
      const now = keptForm(applyEdits(before, span.from, span.to, inside));
      const isChance = (): boolean =>
        nearlyFits(span.form, now) &&
        this.runs.some((run) => fitsForm(span.form, valueAt(run, address, before, range)));
      const noisy = { span, now, fits: fitsForm(span.form, { text: now, clock }) || isChance() };
      for (const edit of inside) if (!this.noisy.get(edit)?.fits) this.noisy.set(edit, noisy);
    }
  }

  private rule(finding: Finding, edit?: Edit): Ruling {
    const { address, value } = finding;
    const noisy = edit && this.noisy.get(edit);
    if (noisy?.fits) return this.ruleOnNoise(finding, noisy);
    if (value !== undefined && this.noise.explains(finding))
      return address.endsWith(' order') ? 'cause order' : 'cause measured';
    if (this.grounds.check.isOtherData) return 'doubt moved';
    if (this.isLostAt(address, spanOf(edit))) return 'doubt state';
    if (!noisy && this.noise.isFlakyAt(address, spanOf(edit))) return 'doubt flaky';
    const guess = edit && !noisy && this.survey.known.doubtOf(edit);
    if (this.runs.length < CONFIRMING_RUNS) {
      this.awaitsRun = true;
      this.mayFollowClock ||= edit !== undefined && mayVary(this.valuesOf(edit));
      return this.mayBeHarmless(finding, edit) ? 'doubt unchecked' : 'real';
    }
    const ruling = noisy ? this.confirmMisfit(finding, noisy.span) : this.confirm(finding, edit);
    if (ruling !== 'real') return ruling;
    if (guess && !(guess === 'folder' && this.grounds.check.isRatedCode)) return `doubt ${guess}`;
    if (this.batches.some(({ runs }) => runs.some(({ isCut }) => isCut))) return 'doubt too-many';
    if (this.mayHaveLostState && !this.batches.some(({ lacksSetup }) => lacksSetup)) return 'doubt setup';
    if (edit && this.mayBeOfProcess(edit)) return 'doubt process';
    const isFloat = edit !== undefined && jitterOf([edit.was, edit.now]) !== undefined;
    const needed = isFloat ? RUNS_FOR_A_FLOAT : address.endsWith(' order') ? RUNS_FOR_AN_ORDER : CONFIRMING_RUNS;
    this.runsToBeSure = Math.min(needed, this.runsToBeSure ?? needed);
    if (isFloat && this.grounds.check.isRatedCode) return 'doubt float';
    return ruling;
  }

  /** An edit can pin an id, as by giving a parent's in place of the new one. Only another run shows that. */
  private ruleOnNoise({ address, before = '' }: Finding, noisy: NoisyEdit): Ruling {
    const { span, now } = noisy;
    const remark = this.broken.get(noisy);
    if (remark) return `remark ${remark}`;
    const isPinned = (run: Observation): boolean => valueAt(run, address, before, [span.from, span.to]).text === now;
    const { isRatedCode, isShared } = this.grounds.check;
    if (isFreshId(span) && !isRatedCode && !isShared && this.runs.every(isPinned)) {
      if (this.runs.length >= CONFIRMING_RUNS) return 'remark it was fresh on each run, and is now always the same';
      this.awaitsFreshId = true;
    }
    return span.form.kind === 'jitter' ? 'cause jitter' : 'cause measured';
  }

  /** An id that a process makes up once is steady in runs that share one. */
  private mayBeOfProcess(edit: Edit): boolean {
    const { isShared, hadState } = this.grounds.check;
    return (
      isShared === true &&
      !hadState &&
      /^(id|uuid)$/.test(formOf(this.valuesOf(edit)).kind) &&
      edit.was.length >= SHORTEST_FRESH_ID
    );
  }

  private get mayHaveLostState(): boolean {
    return this.grounds.mayNeedSetup === true && !this.grounds.check.hadState;
  }

  /** Whether the rated code, on a fresh process, steadily gave something else here. */
  private isLostAt(address: string, span: Span): boolean {
    const [first] = this.batches;
    const { mayNeedSetup, check } = this.grounds;
    // Runs that came later than the rating, with no state to lose, show that the answer has changed since.
    if (!first || (first.rerun && (mayNeedSetup === false || !first.lacksSetup))) return false;
    if (first.lacksSetup && check.hadState && mayNeedSetup) return false;
    if (mayNeedSetup && first.runs.every(({ sightings }) => sightings.status)) return true;
    return (
      new Set(first.runs.map((run) => String(sightingsAt(run, address, span)))).size === 1 &&
      sightingsAt(first.runs[0] as Observation, address, span).length > 0
    );
  }

  /** Whether, with no further run, it may be noise or the effect of other calls. */
  private mayBeHarmless({ value }: Finding, edit?: Edit): boolean {
    if (!this.grounds.check.isReadOnly || this.mayHaveLostState || value !== undefined) return true;
    return edit !== undefined && mayVary(this.valuesOf(edit));
  }

  private valuesOf({ was, now }: Edit): [Value, Value] {
    const { rated, answer } = this.survey;
    return [
      { text: keptForm(was), clock: clockOf(rated) },
      { text: keptForm(now), clock: clockOf(answer) },
    ];
  }

  private confirmMisfit({ address, before = '' }: Finding, { form, from, to }: VaryingSpan): Ruling {
    const values = this.runs.map((run) => valueAt(run, address, before, [from, to]));
    const isOther = form.kind !== 'choice' || values.every(({ text }) => text === values[0]?.text);
    return isOther && !values.some((value) => fitsForm(form, value)) ? 'real' : 'doubt flaky';
  }

  /** Whether the runs that followed agree with the rerun. */
  private confirm(finding: Finding, edit?: Edit): Ruling {
    const { address, value, before = '' } = finding;
    const { runs, survey } = this;
    const unsteady = this.grounds.check.isRatedCode ? 'doubt flaky' : 'doubt new-noise';
    if (!edit) {
      const seen = runs.map((run) => sightingsAt(run, address, spanOf()));
      if (value === undefined) return seen.every(({ length }) => length) ? 'real' : 'doubt flaky';
      return !variesAmong(runs, address) && seen[0]?.some(([, , now]) => now === value) ? 'real' : unsteady;
    }
    const [was, now] = this.valuesOf(edit);
    const values = [now, ...runs.map((run) => valueAt(run, address, before, spanOf(edit)))];
    if (values.every(({ text }) => text === now.text)) return 'real';
    if ([was, ...values].every(({ text }) => isNumeric(text)) && this.noise.hasVaryingPeer(address))
      return 'cause measured';
    if (values.some(({ text }) => text === was.text)) return 'doubt flaky';
    // A value that varies has still changed if it is no longer of its old kind.
    const form = formOf(values);
    const isNewKind = form.kind !== 'choice' && !fitsForm(form, was) && !nearlyFits(form, was.text);
    return isNewKind ||
      (form.kind === 'words' &&
        sharesNewWord(
          was.text,
          values.map(({ text }) => text),
        )) ||
      survey.answer.run?.carried?.some(([id]) => id === was.text)
      ? 'real'
      : unsteady;
  }
}

/** Weighs the differences of a rerun by the evidence. It is the one judge, for the panel, the agent and made tests. */
export const weigh = (survey: Survey, grounds: Grounds): Work<Judgement> => new Judge(survey, grounds).judge();
