import type { Finding, Level } from '../../model/definitions/finding.js';
import { groupBy } from '../../util/group.js';
import { plural } from '../../util/format.js';

const NOUNS: Record<Level, string> = {
  error: 'error',
  breaking: 'breaking change',
  warning: 'warning',
  change: 'other change',
};
/** More names than this follow what is said of them. */
const MOST_IN_FRONT = 3;
const MARGIN = ' '.repeat(10);

const byLevel = (findings: Finding[]): [Level, Finding[]][] =>
  (Object.keys(NOUNS) as Level[]).map((level) => [level, findings.filter((it) => it.level === level)]);

/** Such as "1 error, 2 warnings". */
export const countsOf = (findings: Finding[]): string =>
  byLevel(findings)
    .flatMap(([level, { length }]) => (length ? plural(length, NOUNS[level]) : []))
    .join(', ');

/** What several tools share stands once, with their names. The rest stands under its tool. */
export function findingLines(findings: Finding[], server: string, { hasFixes = true } = {}): string[] {
  return byLevel(findings).flatMap(([level, found]) => {
    const alike = groupBy(found, ({ message }) => message).map(([, same]) => ({
      ...(same[0] as Finding),
      tool: [...new Set(same.map(({ tool }) => tool ?? server))].join(', '),
    }));
    return groupBy(alike, ({ tool }) => tool).flatMap(([tools, group]) => {
      const said = groupBy(group, ({ fix }) => fix).flatMap(([fix, same]) => [
        ...same.map(({ message }) => message),
        ...(hasFixes ? [fix] : []),
      ]);
      const { length } = tools.split(', ');
      if (length > MOST_IN_FRONT) said.push(`In ${tools}.`);
      const head = `${level.padEnd(8)}  ${length > MOST_IN_FRONT ? `${length} tools` : tools}:`;
      const isShort = group.length === 1;
      return [isShort ? `${head} ${said[0]}` : head, ...said.slice(Number(isShort)).map((line) => MARGIN + line)];
    });
  });
}
