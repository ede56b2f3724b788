import { hunksOf } from '../../../util/diff.js';
import { isObject } from '../../../util/json/json.js';
import { childOf } from '../../calls/data.js';
import { isTime } from '../../compare/volatile.js';
import { fits } from '../like/fit.js';
import { ANY, hasPlaceholder } from '../like/placeholders.js';
import { fillTemplate, wordsOf } from '../like/template.js';

const holds = (template: unknown, value: unknown): boolean => fits(fillTemplate(template, new Map()), value);
const openValue = (a: unknown, b: unknown): string => (isTime(String(a)) && isTime(String(b)) ? '<time>' : ANY);

function openText(template: string, text: string): string {
  const [old, words] = [wordsOf(template), wordsOf(text)];
  const parts = hunksOf(old, words, (word, other) => word !== ANY && holds(word, other)).map(({ before, after }) => {
    const [was, now] = [before.map((i) => old[i]).join(''), after.map((j) => words[j]).join('')];
    return holds(was, now) ? was : openValue(was, now);
  });
  // What two random texts share between their differences, they share by chance.
  const opened = parts.join('').replace(/<any>(?:[^\s<]{0,2}<any>)+/g, ANY);
  return holds(opened, text) ? opened : ANY;
}

/** A template without references, opened up wherever a second answer to the same call does not fit it. */
export function leaveOpen(template: unknown, second: unknown): unknown {
  if (holds(template, second)) return template;
  if (Array.isArray(template) && Array.isArray(second) && template.length === second.length) {
    return template.map((item, index) => leaveOpen(item, second[index]));
  }
  if (isObject(template) && isObject(second)) {
    const entries = Object.entries(template).map(([key, item]) => [key, leaveOpen(item, childOf(second, key))]);
    const opened: unknown = Object.fromEntries(entries);
    return holds(opened, second) ? opened : ANY;
  }
  const isProse = typeof template === 'string' && (/\s/.test(template) || hasPlaceholder(template));
  const isText = isProse && typeof second === 'string' && !isTime(second);
  return isText ? openText(template, second) : openValue(template, second);
}
