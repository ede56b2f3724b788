import { formatStep, type PathStep } from '../../../util/json/path.js';
import { isTime } from '../../compare/volatile.js';
import { isNumber } from '../like/fit.js';
import { wordsOf } from '../like/template.js';
import { isIdKey, keyOf, type Leaf, leavesOf } from './leaves.js';

/** A value in an earlier step's result. */
interface Source {
  name: string;
  key: string;
  reference: string;
  /** Another run gives another value here. */
  isFresh: boolean;
}

const identity = (value: unknown): string => `${typeof value === 'string' ? '"' : ''}${String(value)}`;
const canBeReferenced = (step: PathStep): boolean => typeof step === 'number' || /^[^\s.[\]{}]+$/.test(step);
const stepText = (step: PathStep): string => (typeof step === 'number' ? formatStep(step) : `.${step}`);

/** `nextCursor` feeds `cursor`, and `id` feeds `issueId`. */
function areAkin(a: string, b: string): boolean {
  const [short = '', long = ''] = [a, b].map((key) => key.toLowerCase()).sort((x, y) => x.length - y.length);
  return (short !== '' && long.endsWith(short)) || (isIdKey(a) && isIdKey(b));
}

/** Too particular to be the same by chance. */
const isDistinctive = (value: unknown): boolean => {
  const text = String(value);
  return isNumber(value) ? text.length >= 4 && !text.endsWith('00') : text.length >= 8 || /\d.*\D|\D.*\d/.test(text);
};

/** The values that the steps of a scenario have given so far. */
export class Sources {
  /** The names of the steps that are referred to. */
  readonly used = new Set<string>();
  private readonly byValue = new Map<string, Source[]>();
  private readonly typed = new Set<string>();
  private readonly carried = new Map<string, Source>();

  /** @param isFresh Tells the places in `data` that the step's own expectation leaves open. */
  add(name: string, data: unknown, text: string, isFresh: (steps: PathStep[]) => boolean): void {
    const leaves = data === undefined ? [{ steps: [], value: text }] : leavesOf(data);
    for (const { steps, value } of leaves) {
      if (!(isNumber(value) || (typeof value === 'string' && value)) || !steps.every(canBeReferenced)) continue;
      const path = data === undefined ? '.content[0].text' : `.data${steps.map(stepText).join('')}`;
      const source = { name, key: keyOf(steps), reference: `\${${name}${path}}`, isFresh: isFresh(steps) };
      const known = this.byValue.get(identity(value));
      if (known) known.push(source);
      else this.byValue.set(identity(value), [source]);
    }
  }

  /** The reference for a value of a call's input, unless the user must have typed it. */
  forInput(leaf: Leaf): string | undefined {
    const id = identity(leaf.value);
    const place = `${keyOf(leaf.steps)}\n${id}`;
    const wasTyped = this.typed.has(isDistinctive(leaf.value) ? id : place);
    const source = wasTyped ? undefined : this.find(leaf, () => true);
    if (source) this.carried.set(String(leaf.value), source);
    else this.typed.add(id).add(place);
    return this.use(source);
  }

  /** The reference for a value of a result that repeats a fresh one, or one that an input took. */
  forResult(leaf: Leaf): string | undefined {
    if (isTime(String(leaf.value)) && !isIdKey(keyOf(leaf.steps))) return undefined;
    const carried = this.carried.get(String(leaf.value));
    const isId = isIdKey(keyOf(leaf.steps)) || (typeof leaf.value === 'string' && isDistinctive(leaf.value));
    return isId ? this.use(this.find(leaf, (source) => source.isFresh || source === carried)) : undefined;
  }

  /** A template of a text, with references for the words that an input took from a result. */
  inText(template: string): string {
    if (!this.carried.size) return template;
    const words = wordsOf(template);
    const isId = (word: string, before = ''): boolean => before !== '$' && (before === '#' || isDistinctive(word));
    return words.map((word, n) => (isId(word, words[n - 1]) && this.carried.get(word)?.reference) || word).join('');
  }

  private find({ steps, value }: Leaf, allow: (source: Source) => boolean): Source | undefined {
    const candidates = this.byValue.get(identity(value))?.filter(allow) ?? [];
    const akin = candidates.filter(({ key }) => areAkin(key, keyOf(steps)));
    const likely = akin.length ? akin : isDistinctive(value) ? candidates : [];
    return likely.find(({ isFresh }) => isFresh) ?? likely[0];
  }

  private use(source: Source | undefined): string | undefined {
    if (source) this.used.add(source.name);
    return source?.reference;
  }
}
