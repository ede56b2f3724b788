import { jsonInText } from '../../util/json/json.js';
import { HIDDEN, type Redact } from '../servers/redact.js';
import { type Finder, findEscaped, findInJsonString, replaceSpans, type Span } from './find-escaped.js';
import { type Settings, classifySettings } from './classify-settings.js';
import { isSecretName } from './secret-names.js';
import { encodedForms, finderOf, isLong } from './spellings.js';

/** Escapes of letters and digits. Few encoders write them. */
const ESCAPED_LETTER = /(\\u00|\\x|%|&#x)(3\d|[46][1-9a-f]|[57][\da])|&#\d|\\u005c/i;

/** A short secret that equals one of these members does so by chance, and the message would break without it. */
const PROTOCOL_KEY = /^(id|jsonrpc|method|type|role|level|progressToken|requestId)$/;
/** Of an encoded secret. Two pieces this long cannot both hold a line break. */
const CLUE_LENGTH = 12;

const hideSpans = (text: string, spans: Span[]): string => replaceSpans(text, spans, () => HIDDEN);

/** A file or an image stays valid base64, or its result would be reported as invalid. */
function hideInString(text: string, key: string, spans: Span[]): string {
  const isFile =
    spans.length > 0 && (key === 'blob' || (key === 'data' && text.length > 100)) && /^[a-z\d+/\\]+=*$/i.test(text);
  if (!isFile) return hideSpans(text, spans);
  return replaceSpans(text, spans, (found) => ''.padEnd(found.replaceAll('\\', '').length, 'hidden'));
}

/** Changes only the strings and numbers that hold a value, so the rest keeps its order, spelling and spacing. */
export function hideInJson(json: string, find: Finder): string {
  const parts: string[] = [];
  let start = 0;
  for (const { 0: mark, index } of json.matchAll(/\\.|"/g)) {
    if (mark !== '"') continue;
    parts.push(json.slice(start, index));
    start = index + 1;
  }
  parts.push(json.slice(start));
  const isAfterKey = (index: number): boolean => /^\s*:/.test(parts[index] ?? '');
  const keyBefore = (index: number): string => (isAfterKey(index) ? (parts[index - 1] ?? '') : '');
  const between = (text: string, index: number): string =>
    text.replace(/[\d.eE+-]+/g, (number) => {
      const isSecret = find(number).some(([from, to]) => to - from === number.length);
      return isSecret && (isLong(number) || isSecretName(keyBefore(index))) ? `"${HIDDEN}"` : number;
    });
  const within = (text: string, index: number): string => {
    const key = keyBefore(index - 1);
    const isStructure = isAfterKey(index + 1) || PROTOCOL_KEY.test(key);
    const spans = findInJsonString(text, find).filter((span) => !isStructure || isLong(text.slice(...span)));
    return hideInString(text, key, spans);
  };
  return parts.map((text, index) => (index % 2 ? within : between)(text, index)).join('"');
}

function piecesOf(form: string): string[] {
  const length = Math.min(CLUE_LENGTH, form.length >> 1);
  return [form.slice(0, length), form.slice(length, 2 * length)];
}

function hider(secrets: string[], possibleSecrets: string[] = []): (text: string) => string {
  // A form writes a space as a plus.
  const asForms = [...secrets, ...possibleSecrets].flatMap((it) => (it.includes(' ') ? it.replaceAll(' ', '+') : []));
  const others = [...possibleSecrets, ...asForms].filter(isLong);
  if (!secrets.length && !others.length) return (text) => text;
  const encoded = secrets.flatMap((it) => (isLong(it) ? encodedForms(it).flatMap(piecesOf) : encodedForms(it)));
  // Decoding is slow, and a value's longest run of letters and digits shows cheaply that most texts need none.
  const longestRun = (value: string): string =>
    value.split(/[^a-z\d]/i).reduce((a, b) => (b.length > a.length ? b : a));
  const runs = [...new Set([...secrets, ...others, ...encoded].map(longestRun))];
  const find = finderOf(secrets, others);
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
        inResults: hider([...secrets]),
        elsewhere: hider([...secrets], [...possibleSecrets]),
      };
    }
    return (context === 'result' ? made.inResults : made.elsewhere)(text);
  };
}
