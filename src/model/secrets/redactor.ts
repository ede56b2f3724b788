import { jsonInText } from '../../util/json/json.js';
import { HIDDEN, type Redact } from '../servers/redact.js';
import { type Finder, finderOf, findEscaped, findInJsonString, replaceSpans, type Span } from './find-escaped.js';
import { type Settings, classifySettings } from './classify-settings.js';

/** Shorter values, such as "1" or "true", would mangle ordinary text. */
export const SHORTEST_SECRET = 6;
/** Escapes of letters and digits. Few encoders write them. */
const ESCAPED_LETTER = /(\\u00|\\x|%|&#x)(3\d|[46][1-9a-f]|[57][\da])|&#\d|\\u005c/i;

const hideSpans = (text: string, spans: Span[]): string => replaceSpans(text, spans, () => HIDDEN);

/** Changes only the strings and numbers that hold a value, so the rest keeps its order, spelling and spacing. */
export function hideInJson(json: string, find: Finder): string {
  const isSecret = (number: string): boolean => find(number).some(([start, end]) => end - start === number.length);
  const between = (text: string): string =>
    text.replace(/[\d.eE+-]+/g, (number) => (isSecret(number) ? `"${HIDDEN}"` : number));
  const within = (text: string): string => hideSpans(text, findInJsonString(text, find));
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
  const find = finderOf(values);
  return (text) => {
    if (!runs.some((run) => text.includes(run)) && !ESCAPED_LETTER.test(text)) return text;
    const spans = findEscaped(text, find);
    if (!spans.length) return text;
    return jsonInText(text) ? hideInJson(text, find) : hideSpans(text, spans);
  };
}

/**
 * The one way that secrets are hidden, in the page and in every command. JSON stays valid JSON.
 * @param tokens A list that grows with each sign-in.
 */
export function redactor(settings: Settings, tokens: () => string[] = () => []): Redact {
  let made: { tokens: number; inResults: Redact; elsewhere: Redact } | undefined;
  return (text, context) => {
    const known = tokens();
    if (made?.tokens !== known.length) {
      const { secrets, possibleSecrets } = classifySettings({
        ...settings,
        secrets: [...(settings.secrets ?? []), ...known],
      });
      made = {
        tokens: known.length,
        inResults: hider(secrets),
        elsewhere: hider(new Set([...secrets, ...possibleSecrets])),
      };
    }
    return (context === 'result' ? made.inResults : made.elsewhere)(text);
  };
}
