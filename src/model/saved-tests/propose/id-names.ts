import type { JsonObject } from '../../../util/json/json.js';
import { SHORTEST_FRESH_ID } from '../../compare/forms.js';
import { escapeReferences, FOLDER_NAMES } from '../references.js';
import { areAkin, isIdKey, isParticular, keyOf, leavesOf, mapLeaves, occurrences } from './leaves.js';

/** A value that a later step sends, and that no earlier step was given. */
export interface Link {
  text: string;
  /** The key under which it is sent. */
  key: string;
}

const MAX_LINKS = 200;

function* valuesOf(input: JsonObject): Generator<Link> {
  for (const { steps, value } of leavesOf(input)) {
    if (value === null || typeof value === 'boolean' || value === '') continue;
    const [text, key] = [String(value), keyOf(steps)];
    yield { text, key };
    for (const word of text.match(/[\w-]{4,}/g) ?? []) if (word !== text && /\d/.test(word)) yield { text: word, key };
  }
}

/** The values that the steps after this one may have taken from its answer. */
export function linksAfter(inputs: JsonObject[], index: number): Link[] {
  const identity = ({ text, key }: Link): string => (isParticular(text) ? text : `${key}\n${text}`);
  const seen = new Set(inputs.slice(0, index + 1).flatMap((input) => [...valuesOf(input)].map(identity)));
  const links = inputs.slice(index + 1).flatMap((input) => [...valuesOf(input)]);
  return links.filter((link) => !seen.has(identity(link)) && seen.add(identity(link))).slice(0, MAX_LINKS);
}

interface Named extends Link {
  name: string;
  /** What the control runs had in its place. */
  others: string[];
}

/** The ids of one test. */
export class IdNames {
  private readonly named = new Map<string, Named>();
  private readonly taken: Set<string>;

  /** Those that an input takes, so that they are known wherever they recur. */
  readonly sent: Link[] = [];

  /** @param taken The names that the test has already. */
  constructor(taken: string[] = []) {
    this.taken = new Set([...FOLDER_NAMES, ...taken]);
  }

  /** An id that was the same in every run gets the same name. @param texts In the answer, then in each control run. */
  placeholderFor(texts: string[], key: string, link?: Link): string {
    const [text = '', ...others] = texts;
    const identity = isParticular(text) ? text : JSON.stringify(texts);
    let known = this.named.get(identity);
    if (!known) {
      const stem = key.replace(/[^\w-]/g, '').slice(0, 30) || 'id';
      let name = stem;
      for (let n = 2; this.taken.has(name); n++) name = `${stem}${n}`;
      this.taken.add(name);
      this.named.set(identity, (known = { name, text, key, others }));
    }
    if (link && !this.sent.some((other) => other.text === text)) this.sent.push(link);
    return `<id:${known.name}>`;
  }

  /** The placeholder of a shorter id that starts this one in every run, as a short hash does, and the rest of each text. */
  startOf(texts: string[]): [placeholder: string, rests: string[]] | undefined {
    for (let length = SHORTEST_FRESH_ID; length < Math.min(texts[0]?.length ?? 0, 20); length++) {
      const short = this.named.get(texts[0]?.slice(0, length) ?? '');
      const starts = short?.others.length && short.others.every((other, n) => texts[n + 1]?.startsWith(other));
      if (starts) return [`<id:${short.name}>`, texts.map((text) => text.slice(length))];
    }
    return undefined;
  }

  /** An input with a reference for each id that an earlier step named. @param others Writes the rest of a text. */
  refer(input: JsonObject, others: (text: string) => string): JsonObject {
    const sent = [...this.named.values()].filter(({ text }) => this.sent.some((link) => link.text === text));
    const inText = (text: string): string => {
      for (const { name, text: id } of sent.filter((it) => isParticular(it.text))) {
        const [at] = occurrences(text, id);
        if (at !== undefined && text[at - 1] !== '$')
          return `${inText(text.slice(0, at))}\${${name}}${inText(text.slice(at + id.length))}`;
      }
      return others(text);
    };
    return mapLeaves(input, ({ steps, value }) => {
      const key = keyOf(steps);
      const whole = sent.find(
        (id) => id.text === String(value) && (isParticular(id.text) || isIdKey(key) || areAkin(id.key, key)),
      );
      if (whole && value !== null && typeof value !== 'boolean') return `\${${whole.name}}`;
      return typeof value === 'string' ? inText(value) : escapeReferences(value);
    }) as JsonObject;
  }
}
