import { jsonInText } from '../../util/json/json.js';
import type { Redact } from '../servers/redact.js';
import { findEscaped, findInJsonString, type Span } from './find-escaped.js';
import { type Settings, sortSettings } from './sort-settings.js';

const HIDDEN = '[hidden]';
/** Shorter values, such as "1" or "true", would mangle ordinary text. */
const SHORTEST_SECRET = 6;
/** Escapes of letters and digits. Few encoders write them. */
const ESCAPED_LETTER = /(\\u00|\\x|%|&#x)(3\d|[46][1-9a-f]|[57][\da])|&#\d|\\u005c/i;

function hideSpans(text: string, spans: Span[]): string {
  const kept = spans.map(([start], index) => text.slice(spans[index - 1]?.[1] ?? 0, start));
  return [...kept, text.slice(spans.at(-1)?.[1] ?? 0)].join(HIDDEN);
}

/** Changes only the strings and numbers that hold a value, so the rest keeps its order, spelling and spacing. */
function hideInJson(json: string, values: string[]): string {
  const between = (text: string): string =>
    text.replace(/[\d.eE+-]+/g, (number) => (values.includes(number) ? `"${HIDDEN}"` : number));
  const within = (text: string): string =>
    text.length < SHORTEST_SECRET ? text : hideSpans(text, findInJsonString(text, values));
  const parts: string[] = [];
  let start = 0;
  for (const { 0: mark, index } of json.matchAll(/\\.|"/g)) {
    if (mark !== '"') continue;
    parts.push((parts.length % 2 ? within : between)(json.slice(start, index)));
    start = index + 1;
  }
  return [...parts, between(json.slice(start))].join('"');
}

function hider(given: Iterable<string>): (text: string) => string {
  const values = [...given]
    .filter((value) => value.length >= SHORTEST_SECRET)
    // A form writes a space as a plus.
    .flatMap((value) => (value.includes(' ') ? [value, value.replaceAll(' ', '+')] : value));
  if (!values.length) return (text) => text;
  // Decoding is slow, and a value's longest run of letters and digits shows cheaply that most texts need none.
  const runs = values.map((value) => value.split(/[^a-z\d]/i).reduce((a, b) => (b.length > a.length ? b : a)));
  return (text) => {
    if (!runs.some((run) => text.includes(run)) && !ESCAPED_LETTER.test(text)) return text;
    const spans = findEscaped(text, values);
    if (!spans.length) return text;
    return jsonInText(text) ? hideInJson(text, values) : hideSpans(text, spans);
  };
}

/**
 * The one way that secrets are hidden, in the page and in every command. JSON stays valid JSON.
 * @param tokens A list that grows with each sign-in.
 */
export function redactor(settings: Settings, tokens: () => string[] = () => []): Redact {
  let made: { tokens: number; inResults: Redact; elsewhere: Redact } | undefined;
  return (text, place) => {
    const known = tokens();
    if (made?.tokens !== known.length) {
      const { secrets, doubtful } = sortSettings({ ...settings, secrets: [...(settings.secrets ?? []), ...known] });
      made = { tokens: known.length, inResults: hider(secrets), elsewhere: hider(new Set([...secrets, ...doubtful])) };
    }
    return (place === 'result' ? made.inResults : made.elsewhere)(text);
  };
}
