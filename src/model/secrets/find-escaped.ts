export type Span = [start: number, end: number];

/** Finds the unescaped secrets in a text. */
export type Finder = (text: string) => Span[];

/** JSON in a string in JSON, and once more in a log line. */
const MAX_LAYERS = 4;

const BACKSLASHED = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[^])/g;
const LETTERS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
/** One character in UTF-8. */
const PERCENT =
  /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/gi;
const ENTITY = /&(?:amp|lt|gt|quot|apos|#\d{1,6}|#x[\da-f]{1,5});/gi;
/** Where a tool such as `base64` has broken its output into lines. */
const WRAP = /\r?\n(?<=[a-z\d+/]{60}\r?\n)/gi;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

type Escaping = [pattern: RegExp, decode: (escape: string) => string];

const BACKSLASHES: Escaping = [
  BACKSLASHED,
  (escape) =>
    escape.length > 2
      ? String.fromCharCode(parseInt(escape.slice(2), 16))
      : (LETTERS[escape.charAt(1)] ?? escape.charAt(1)),
];
const ESCAPINGS: Escaping[] = [
  BACKSLASHES,
  [
    PERCENT,
    (escape) => new TextDecoder().decode(Uint8Array.from(escape.slice(1).split('%'), (hex) => parseInt(hex, 16))),
  ],
  [ENTITY, (escape) => ENTITIES[escape.slice(1, -1)] ?? String.fromCodePoint(Number(`0${escape.slice(2, -1)}`) || 0)],
  [WRAP, () => ''],
];

/** Maps sorted offsets in the decoded text back to offsets in `text`. */
function offsetsBeforeDecoding(text: string, [pattern, decode]: Escaping, offsets: number[]): number[] {
  const escapes = text.matchAll(pattern);
  let escape = escapes.next().value;
  let shift = 0;
  return offsets.map((offset) => {
    for (; escape && escape.index < offset + shift; escape = escapes.next().value) {
      shift += escape[0].length - decode(escape[0]).length;
    }
    return offset + shift;
  });
}

/** Sorts spans, and joins those that overlap. */
export function merged(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

function findUnder(escaping: Escaping, text: string, plain: string, find: Finder, layers: number): Span[] {
  const spans = findEscaped(plain, find, layers);
  const offsets = spans.length ? offsetsBeforeDecoding(text, escaping, spans.flat()) : [];
  return spans.map((_span, index) => offsets.slice(index * 2, index * 2 + 2) as Span);
}

/** Where `text` holds a secret: as it is, or escaped for JSON, a program's source, a URL or HTML. */
export function findEscaped(text: string, find: Finder, layers = MAX_LAYERS): Span[] {
  let spans = find(text);
  for (const escaping of layers ? ESCAPINGS : []) {
    const plain = text.replace(...escaping);
    // A URL or HTML is the innermost layer, which keeps the passes over a long text few.
    const left = escaping === BACKSLASHES ? layers - 1 : 0;
    if (plain !== text) spans = spans.concat(findUnder(escaping, text, plain, find, left));
  }
  return merged(spans);
}

/** `findEscaped` for the content of a JSON string. No span splits an escape. */
export function findInJsonString(content: string, find: Finder): Span[] {
  return findUnder(BACKSLASHES, content, content.replace(...BACKSLASHES), find, MAX_LAYERS - 1);
}

/** Maps each span with `replace`, and the text between spans with `keep`. The spans must be sorted. */
export function replaceSpans(
  text: string,
  spans: Span[],
  replace: (found: string) => string,
  keep = (between: string): string => between,
): string {
  const parts = spans.map(
    ([start, end], n) => keep(text.slice(spans[n - 1]?.[1] ?? 0, start)) + replace(text.slice(start, end)),
  );
  return parts.join('') + keep(text.slice(spans.at(-1)?.[1] ?? 0));
}
