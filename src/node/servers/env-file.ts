// NAME=value, where a quoted value may span lines. `util.parseEnv` on Node 20 misreads such values.
const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=[ \t]*(?:"((?:\\[^]|[^"\\])*)"|'([^']*)'|(.*))/gm;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r' };

/** The variables of a `.env` file. Other lines are comments. */
export function parseEnvFile(text: string): Record<string, string> {
  const assignments = [...text.replace(/\r\n?/g, '\n').matchAll(ASSIGNMENT)];
  return Object.fromEntries(
    assignments.map(([, name = '', escaped, literal, bare = '']) => [
      name,
      escaped?.replace(/\\([nr"\\])/g, (_escape, char: string) => ESCAPES[char] ?? char) ??
        literal ??
        bare.replace(/(^|\s)#.*/, '').trim(),
    ]),
  );
}
