import type { Finder, Span } from './find-escaped.js';

/** A secret this long is no part of ordinary text, so it is also found inside a word. */
export const LONG_SECRET = 6;
/** Anything shorter is a switch or a count. */
export const SHORTEST_SECRET = 3;

/** Joined by a dot or a dash, as in a date or a version, it is still one word. */
const WORD_BEFORE = /[\p{L}\p{N}][._-]?$/u;
const WORD_AFTER = /^[._-]?[\p{L}\p{N}]/u;
const ENCODED = /[\w+/-]/;
/** Further than this from a secret, the encoded text is a file, and no token. */
const TOKEN_REACH = 200;
const PRINTABLE = /^[\t\n\r -~]+$/;

export const isLong = (secret: string): boolean => secret.length >= LONG_SECRET;
const bytesOf = (text: string): number[] => [...new TextEncoder().encode(text)];
const hexOf = (text: string): string =>
  bytesOf(text).reduce((hex, byte) => hex + byte.toString(16).padStart(2, '0'), '');

/** The characters that a secret alone decides, at each of the three offsets that it can have in the encoded bytes. */
function base64Forms(secret: string): string[] {
  const bytes = bytesOf(secret).reduce((text, byte) => text + String.fromCharCode(byte), '');
  return [0, 1, 2].flatMap((offset) => {
    const [start, end] = [(offset * 8) / 6, ((offset + bytes.length) * 8) / 6];
    const form = btoa(' '.repeat(offset) + bytes).slice(Math.ceil(start), Math.floor(end));
    return [form, form.replaceAll('+', '-').replaceAll('/', '_')];
  });
}

/** A secret in base64 and in hex, whatever was encoded with it. */
export const encodedForms = (secret: string): string[] => [
  ...new Set([...base64Forms(secret), hexOf(secret), hexOf(secret).toUpperCase()]),
];

/** Widens the span of an encoded form to its whole token, such as Basic credentials. */
export function tokenAround(text: string, span: Span): Span {
  let [start, end] = span;
  while (span[0] - start < TOKEN_REACH && ENCODED.test(text.charAt(start - 1))) start--;
  while (end - span[1] < TOKEN_REACH && ENCODED.test(text.charAt(end))) end++;
  if (span[0] - start === TOKEN_REACH || end - span[1] === TOKEN_REACH) return span;
  return [start, end + (/^=*/.exec(text.slice(end, end + 2))?.[0].length ?? 0)];
}

function spansOf(text: string, value: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(value); at !== -1; at = text.indexOf(value, at + value.length))
    spans.push([at, at + value.length]);
  return spans;
}

const wordsIn = (text: string, word: string): Span[] =>
  spansOf(text, word).filter(
    ([start, end]) =>
      !WORD_BEFORE.test(text.slice(Math.max(0, start - 2), start)) && !WORD_AFTER.test(text.slice(end, end + 2)),
  );

/** The forms of a short secret occur by chance, so there the token is decoded to make sure. */
function encodes(token: string, secret: string): boolean {
  const base64 = token.replaceAll('=', '').replaceAll('-', '+').replaceAll('_', '/');
  const decoded = base64.length % 4 === 1 ? '' : atob(base64);
  return token.toLowerCase() === hexOf(secret) || (PRINTABLE.test(decoded) && wordsIn(decoded, secret).length > 0);
}

/** Finds secrets as they are and encoded, and `others` only as they are. A short secret must be a word of its own. */
export function finderOf(secrets: string[], others: string[] = []): Finder {
  const finders = secrets.map((secret): Finder => {
    const forms = encodedForms(secret);
    const tokensIn: Finder = (text) => forms.flatMap((form) => spansOf(text, form)).map((it) => tokenAround(text, it));
    if (isLong(secret)) return (text) => [...spansOf(text, secret), ...tokensIn(text)];
    return (text) => [
      ...wordsIn(text, secret),
      ...tokensIn(text).filter(
        ([start, end]) =>
          !ENCODED.test(text.charAt(start - 1) + text.charAt(end)) && encodes(text.slice(start, end), secret),
      ),
    ];
  });
  return (text) => [...finders.flatMap((find) => find(text)), ...others.flatMap((value) => spansOf(text, value))];
}
