import { distance } from 'fastest-levenshtein';
import { oneLine } from '../format.js';

const LONGEST_NAME = 200;
const LONGEST_LIST = 600;

const plain = (name: string): string =>
  name
    .slice(0, LONGEST_NAME)
    .toLowerCase()
    .replace(/[-_. ]/g, '');

/** The closest name to `typed`, if any is close enough to be a typo. */
export function nearest(typed: string, names: string[]): string | undefined {
  const word = plain(typed);
  const scored = names.map((name) => ({ name, edits: distance(word, plain(name)) })).sort((a, b) => a.edits - b.edits);
  const allowed = word.length < 4 ? 1 : Math.max(2, word.length / 3);
  const isClose = ({ name, edits }: (typeof scored)[number]): boolean =>
    edits <= allowed || (word.length > 2 && plain(name).includes(word));
  return scored.find(isClose)?.name;
}

/** ` Did you mean "x"?`, to follow a sentence, or nothing. */
export function didYouMean(typed: string, names: string[]): string {
  const name = nearest(typed, names);
  return name === undefined ? '' : ` Did you mean "${name}"?`;
}

/** Text to append to "There is no such tool.": the closest name, and the list of valid ones. */
export function listChoices(typed: string, names: string[], pluralNoun: string): string {
  if (!names.length) return ` There are no ${pluralNoun}.`;
  return `${didYouMean(typed, names)} The ${pluralNoun} are: ${oneLine([...new Set(names)].join(', '), LONGEST_LIST)}`;
}
