import { type JsonObject, stringifyJson } from '../../util/json/json.js';
import type { RecordedStep } from '../compare/evidence.js';
import { withoutFolders } from '../replay/carrier.js';
import type { Tool } from '../types.js';
import { type Answered, type Bench, HANG_MS, Trial } from './trial.js';
import { isValid } from './values.js';
import { smallerThan, type Variation } from './variations.js';

export interface Fault {
  kind: NonNullable<Answered['fault']> | 'accepts-invalid';
  input: JsonObject;
  message: string;
}

/** Of each kind, for one tool. */
const MOST: Record<Fault['kind'], number> = { crash: 3, hang: 1, 'invalid-output': 3, 'accepts-invalid': 5 };
const SHRINKING = { tries: 120, ms: 10_000 };
const MOST_VARIATIONS = 100;
/** How long one tool's own answers to its variations may take, in all. */
const PROBING_MS = 1500;

/** The faults of one tool, each with the smallest input that shows it. */
export class Faults {
  readonly found: Fault[] = [];
  /** How many variations there was no time for. */
  untried = 0;
  private readonly seen: Fault['kind'][] = [];

  constructor(
    private readonly tool: Tool,
    private readonly bench: Bench,
  ) {}

  /** Each further hang or crash would cost much, and tell little. */
  get isEnough(): boolean {
    return this.count('hang') >= MOST.hang || this.count('crash') >= 2 * MOST.crash;
  }

  async probe(trial: Trial, variations: Variation[], needs: RecordedStep[]): Promise<void> {
    let spentMs = 0;
    this.untried = variations.length;
    for (const { input, breach } of variations.slice(0, MOST_VARIATIONS)) {
      if (this.isEnough || spentMs > PROBING_MS) return;
      this.untried--;
      const answered = await trial.send(this.tool.name, input, needs);
      if (typeof answered === 'string') continue;
      spentMs += answered.fault ? 0 : (answered.step.call.durationMs ?? 0);
      if (breach && !answered.error && !answered.doubt)
        this.add({ kind: 'accepts-invalid', input, message: `It succeeded, though ${breach}.` });
      await this.note(answered, input, needs, trial);
    }
  }

  /** `trial` is closed first, since the server may allow only one process. */
  async note(answered: Answered, input: JsonObject, needs: RecordedStep[], trial: Trial): Promise<void> {
    const { fault: kind } = answered;
    if (!kind || this.count(kind) >= 2 * MOST[kind]) return;
    this.seen.push(kind);
    await trial.close();
    const { smallest, error } = await this.shrink(kind, input, needs);
    const what =
      kind === 'hang' ? `It gave no answer and no progress for ${HANG_MS / 1000} s.` : (error ?? answered.error);
    const after = needs.length ? `It came after ${needs.map(({ call }) => call.toolName).join(', ')}.` : [];
    const doubt = error ? after : 'It did not recur on a fresh process, so earlier calls or chance played a part.';
    this.add({ kind, input: smallest, message: [what, doubt].flat().join('\n') });
  }

  private count(kind: Fault['kind']): number {
    return this.seen.filter((it) => it === kind).length;
  }

  private add(given: Fault): void {
    const fault = withoutFolders(given);
    const same = this.found.filter(({ kind }) => kind === fault.kind);
    const isKnown = same.some(
      ({ input, message }) => stringifyJson(input) === stringifyJson(fault.input) || message === fault.message,
    );
    if (!isKnown && same.length < MOST[fault.kind]) this.found.push(fault);
  }

  /** A valid input stays valid. `error` is absent if the fault never came again. */
  private async shrink(
    kind: Fault['kind'],
    input: JsonObject,
    needs: RecordedStep[],
  ): Promise<{ smallest: JsonObject; error?: string }> {
    const { tool } = this;
    const trial = new Trial(this.bench);
    const staysValid = isValid(tool.inputSchema ?? {}, input);
    const [tried, deadline] = [new Set<string>(), Date.now() + SHRINKING.ms];
    const errorOf = async (candidate: JsonObject): Promise<string | undefined> => {
      const answered = await trial.send(tool.name, candidate, needs);
      return typeof answered !== 'string' && answered.fault === kind ? answered.error : undefined;
    };
    const best: { smallest: JsonObject; error?: string } = { smallest: input };
    try {
      for (let hasShrunk = true; hasShrunk;) {
        hasShrunk = false;
        for (const candidate of smallerThan(best.smallest, tool)) {
          if (tried.size >= SHRINKING.tries || Date.now() > deadline) break;
          if (
            tried.size === tried.add(stringifyJson(candidate)).size ||
            (staysValid && !isValid(tool.inputSchema ?? {}, candidate))
          )
            continue;
          const error = await errorOf(candidate);
          hasShrunk = error !== undefined;
          if (hasShrunk) Object.assign(best, { smallest: candidate, error });
          if (hasShrunk) break;
        }
      }
      if (!best.error) await trial.close();
      return { ...best, error: best.error ?? (await errorOf(input)) };
    } finally {
      await trial.close();
    }
  }
}
