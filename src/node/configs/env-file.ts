export type EnvSyntax = 'dotenv' | 'vscode';

interface Syntax {
  /** Captures a name, and its value as `escaped`, `literal` or `bare`. A quoted value may span lines. */
  assignment: RegExp;
  escape: RegExp;
  /** A comment that `bare` has taken in. */
  comment?: RegExp;
}

// `util.parseEnv` on Node 20 misreads values that span lines.
const SYNTAXES: Record<EnvSyntax, Syntax> = {
  dotenv: {
    assignment:
      /^[ \t]*(?:export[ \t]+)?(?<name>[\w.-]+)[ \t]*=[ \t]*(?:"(?<escaped>(?:\\[^]|[^"\\])*)"|'(?<literal>[^']*)'|(?<bare>.*))/gm,
    escape: /\\([nr"\\])/g,
    comment: /(^|\s)#.*/,
  },
  // Also `NAME: value` and backticks. Any `#` outside quotes begins a comment, and only line breaks are escaped.
  vscode: {
    assignment:
      /^[ \t]*(?:export[ \t]+)?(?<name>[\w.-]+)[ \t]*[=:][ \t]*(?:(?:"(?<escaped>(?:\\"|[^"\n])*|[^"]*)"|(?<quote>['`])(?<literal>(?:(?!\k<quote>)[^])*)\k<quote>)(?=[ \t]*(?:#|$))|(?<bare>(?:"[^"\n]*"|'[^'\n]*'|[^#\n])*))/gm,
    escape: /\\([nr])/g,
  },
};
const ESCAPES: Record<string, string> = { n: '\n', r: '\r' };

/** The variables of a `.env` file. Other lines are comments. */
export function parseEnvFile(text: string, syntax: EnvSyntax = 'dotenv'): Record<string, string> {
  const { assignment, escape, comment } = SYNTAXES[syntax];
  const assignments = [...text.replace(/\r\n?/g, '\n').matchAll(assignment)];
  return Object.fromEntries(
    assignments.map(({ groups: { name = '', escaped, literal, bare = '' } = {} }) => [
      name,
      escaped?.replace(escape, (_escape, char: string) => ESCAPES[char] ?? char) ??
        literal ??
        (comment ? bare.replace(comment, '') : bare).trim(),
    ]),
  );
}
