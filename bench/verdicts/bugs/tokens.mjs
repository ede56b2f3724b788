// Splits text into tokens. A noisy value is one token however it is spelled, so a position means the same in every run.
import { relative } from 'node:path';

const CLOCK = String.raw`\d\d:\d\d:\d\d`;
const TIMES = [
  String.raw`\d{4}-\d\d-\d\d(?:[T ]\d\d[:-]\d\d[:-]\d\d(?:[.-]\d{3,9})?(?:Z|[+-]\d\d:\d\d)?)?`,
  String.raw`\d{8}-\d{6}\b`,
  String.raw`\w{3}, \d\d \w{3} \d{4} ${CLOCK} GMT`,
  String.raw`\w{3} \w{3} \d\d? (?:\d{4} ${CLOCK} GMT|${CLOCK} \d{4} )[+-]\d{4}`,
  String.raw`\w{3} \d\d?, \d{4}, \d\d?:\d\d\s[AP]M`,
];
const IDS = [
  String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
  String.raw`[a-z]+_[\da-f]{6,}\b`,
  String.raw`(?:[\da-f]{16,}|[\da-f]{7,8})\b`,
];
const escaped = (text) => text.replace(/[^\w/-]/g, '\\$&');

/** Gives a function from text to `{ form, text, start }` for each token. `other` is what lies between the rest. */
export function tokenizer({ project, run }) {
  const forms = {
    folder: [run, relative(project, run), project].map(escaped),
    time: TIMES,
    id: IDS,
    number: [String.raw`\d+(?:\.\d+)?`],
    word: [String.raw`[A-Za-z][A-Za-z\d]*`],
    other: ['[^]'],
  };
  const groups = Object.entries(forms).map(([form, patterns]) => `(?<${form}>${patterns.join('|')})`);
  const pattern = new RegExp(groups.join('|'), 'g');
  return (text) =>
    [...text.matchAll(pattern)].map((match) => ({
      form: Object.keys(forms).find((form) => match.groups[form]),
      text: match[0],
      start: match.index,
    }));
}

/** An id's prefix, such as `req_`, and its digits. */
export const idParts = (id) => /^([a-z]+_)?(.*)$/.exec(id).slice(1);

/** A time token in milliseconds. Zones do not matter here, since only tokens of one answer are compared. */
export function instant(time) {
  const parts = /^(\d{4})-?(\d\d)-?(\d\d)(?:.(\d\d).?(\d\d).?(\d\d))?/.exec(time);
  if (!parts) return Date.parse(time);
  const [year, month, ...rest] = parts.slice(1).map((part) => Number(part ?? 0));
  return Date.UTC(year, month - 1, ...rest);
}
