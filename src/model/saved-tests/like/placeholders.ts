import { EPOCH_TIME_PATTERN, ISO_TIME_PATTERN, isTime, UUID_PATTERN } from '../../compare/volatile.js';

/** `<any>`, `<uuid>` or `<time>`. With "=" after the bracket it is that very text, less one "=". */
export const PLACEHOLDER = /<(=*)(any|uuid|time)>/g;

export const ANY = '<any>';

const UUID = new RegExp(UUID_PATTERN, 'y');
const TIME = new RegExp(`${ISO_TIME_PATTERN}|${EPOCH_TIME_PATTERN}`, 'y');

/** What must follow each other between two `<any>`. */
type Sequence = (string | RegExp)[];

/** The text, written so that nothing in it is read as a placeholder. */
export const escapePlaceholders = (text: string): string => text.replace(PLACEHOLDER, '<=$1$2>');

export const hasPlaceholder = (template: string): boolean => /<(any|uuid|time)>/.test(template);

function sequencesOf(template: string): Sequence[] {
  return template
    .split(ANY)
    .map((part) =>
      part
        .split(/(<uuid>|<time>)/)
        .map((piece) => (piece === '<uuid>' ? UUID : piece === '<time>' ? TIME : unescape(piece))),
    );
}

const unescape = (piece: string): string => piece.replace(PLACEHOLDER, (found) => `<${found.slice(2)}`);

/** Where the sequence ends if it starts at `start`, or -1. */
function endOf(sequence: Sequence, text: string, start: number): number {
  let position = start;
  for (const piece of sequence) {
    if (typeof piece !== 'string') piece.lastIndex = position;
    const found = typeof piece === 'string' ? piece : piece.exec(text)?.[0];
    if (found === undefined || !text.startsWith(found, position) || (piece === TIME && !isTime(found))) return -1;
    position += found.length;
  }
  return position;
}

/** The end of the first match at or after `from`, or -1. With `isLast`, only one that ends the text counts. */
function search(sequence: Sequence, text: string, from: number, isLast: boolean): number {
  const lead = String(sequence[0]);
  if (isLast && sequence.length === 1)
    return text.length - lead.length >= from && text.endsWith(lead) ? text.length : -1;
  for (
    let start = text.indexOf(lead, from);
    start >= 0 && start <= text.length;
    start = text.indexOf(lead, start + 1)
  ) {
    const end = endOf(sequence, text, start);
    if (isLast ? end === text.length : end >= 0) return end;
    if (start === text.length) break;
  }
  return -1;
}

/** Whether the whole text fits the template. It never backtracks, so no template takes long. */
export function fitsText(template: string, text: string): boolean {
  if (!template.includes('<')) return template === text;
  const [first = [], ...rest] = sequencesOf(template);
  let position = endOf(first, text, 0);
  for (const [index, sequence] of rest.entries()) {
    if (position >= 0) position = search(sequence, text, position, index === rest.length - 1);
  }
  return position === text.length;
}
