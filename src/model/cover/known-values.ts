import { parseArguments } from '../../util/json/syntax.js';
import { outputText } from '../calls/content.js';
import { dataOf, deeplyUnfolded } from '../calls/data.js';
import type { RecordedStep } from '../compare/evidence.js';
import { RUN_FOLDER_PREFIX } from '../product.js';
import { isIdKey, isParticular, keyOf, type Leaf, leavesOf } from '../saved-tests/propose/leaves.js';
import { sampleOfStep } from '../saved-tests/propose/sample.js';
import { isSecretName } from '../secrets/secret-names.js';
import { isRemote, stemsOf } from './names.js';

/** A value for a parameter, and the calls that must come first for it to mean something. */
export interface Option {
  value: unknown;
  needs: RecordedStep[];
}

interface Known extends Option {
  key: string[];
  /** The keys above it, and its tool's name. */
  context: string[];
  /** A call that succeeded was given it. */
  wasInput: boolean;
}

/** Stands for the run folder until a call is sent. */
export const RUN_FOLDER = `/${RUN_FOLDER_PREFIX}XXXXXX`;
const ANY_RUN_FOLDER = new RegExp(String.raw`^.*?${RUN_FOLDER_PREFIX}\w{6}`);

const LONGEST_VALUE = 200;
const LONGEST_TEXT = 20_000;
const MOST_LEAVES = 2000;
const PER_KEY = 3;

/** `ref=e2`, `**ID:** 41` and `ticket **T-4**`. */
function* pairsIn(text: string): Generator<Leaf> {
  for (const [, key = '', sign = '', word = ''] of text
    .slice(0, LONGEST_TEXT)
    .matchAll(/\b([A-Za-z_]{2,30})(?=\**(\s?[:=#]\**\s?| )[*`"'#]*([\w][\w./@-]{0,80}))/g)) {
    const value = word.replace(/\.+$/, '');
    if (sign !== ' ' || /\d/.test(value))
      yield { steps: sign === ' ' || isParticular(value) ? [key, 'id'] : [key], value };
    if (sign !== ' ' && isParticular(value)) yield { steps: [key], value };
  }
}

/** The values that calls were given and gave back, for the inputs of other calls. */
export class KnownValues {
  private readonly all: Known[] = [];

  get size(): number {
    return this.all.length;
  }

  /** From a record or a log, where it is the user's own. */
  learnInput(step: RecordedStep, needs: RecordedStep[]): void {
    this.add(leavesOf(parseArguments(step.body.input)), step, { needs, wasInput: true });
  }

  /** @param needs What came before the step. */
  learn(step: RecordedStep, needs: RecordedStep[], writes: boolean): void {
    const { output } = sampleOfStep(step);
    const after = [...needs, step];
    const data = deeplyUnfolded(dataOf(output));
    const leaves = [...leavesOf(data ?? null)].slice(0, MOST_LEAVES);
    const texts =
      data === undefined
        ? [outputText(output)]
        : leaves.map(({ value }) => value).filter((it) => String(it).includes(' '));
    const found = [...leaves, ...pairsIn(texts.join('\n'))];
    // A path outside the run folder may be real data.
    const isSafe = ({ value }: Leaf): boolean =>
      !isRemote(value) && (!/^([/\\~]|\.\.|[A-Za-z]:[/\\])/.test(String(value)) || ANY_RUN_FOLDER.test(String(value)));
    // A name in the data of a read is there on every start. An id may be fresh, and needs its call.
    const isSteady = (leaf: Leaf): boolean =>
      !writes && leaves.includes(leaf) && !isIdKey(keyOf(leaf.steps)) && !isParticular(String(leaf.value));
    for (const steady of [true, false])
      this.add(
        found.filter((leaf) => isSafe(leaf) && isSteady(leaf) === steady),
        step,
        { needs: steady ? needs : after, wasInput: false },
      );
    this.learnInput(step, writes ? after : needs);
  }

  /** The likeliest first. `sure` ones were found under the same name. */
  forKey(name: string, context: string[]): { sure: Option[]; possible: Option[] } {
    const key = stemsOf(name);
    const shared = (a: string[], b: string[]): number => new Set(a.filter((word) => b.includes(word))).size;
    const scoreOf = (known: Known): number => {
      const [isSameKind, isLabel] = [
        known.key.at(-1) === key.at(-1),
        /^(name|id|key|number|ref|hash|slug)$/.test(known.key.at(-1) ?? ''),
      ];
      const named = shared(key, [...known.key, ...known.context]);
      const near = Math.min(shared([...known.key, ...known.context], context), 3);
      const kind = isSameKind ? 8 : isLabel && (named || isIdKey(name)) ? 5 : isLabel && near ? 2 : 0;
      return kind && kind + 2 * named + near + (known.wasInput && isSameKind ? 2 : 0) - known.needs.length / 2;
    };
    const ranked = this.all.map((known) => ({ ...known, score: scoreOf(known) })).sort((a, b) => b.score - a.score);
    return {
      sure: ranked.filter(({ score }) => score >= 6),
      possible: ranked.filter(({ score }) => score > 0 && score < 6),
    };
  }

  private add(leaves: Iterable<Leaf>, { call }: RecordedStep, facts: Pick<Known, 'needs' | 'wasInput'>): void {
    const counts = new Map<string, number>();
    for (const { steps, value } of leaves) {
      const keys = steps.filter((step) => typeof step === 'string');
      const [path, key = ''] = [keys.join(), keys.pop()];
      const isUsable =
        typeof value === 'number' || (typeof value === 'string' && /^.+$/.test(value) && value.length <= LONGEST_VALUE);
      if (!isUsable || (facts.wasInput && isSecretName(key)) || (counts.get(path) ?? 0) >= PER_KEY) continue;
      counts.set(path, (counts.get(path) ?? 0) + 1);
      const portable = typeof value === 'string' ? value.replace(ANY_RUN_FOLDER, RUN_FOLDER) : value;
      this.all.push({
        ...facts,
        value: portable,
        key: stemsOf(key),
        context: [...keys, call.toolName].flatMap(stemsOf),
      });
    }
  }
}
