import { rules } from '@secretlint/secretlint-rule-preset-recommend';

/** As much of secretlint's interface for rules as its recommended ones use. */
interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => void; report(finding: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string; ext: string }): unknown };
}

/**
 * `filter-comments` would let a server's text turn the rules off. The others report more or less than the secret itself,
 * and `token-shapes.ts` finds those.
 */
const LEFT_OUT = /-(filter-comments|aws|basicauth|database-connection-string)$/;

/**
 * The keys that secretlint's recommended rules find in a text. They run without its core, whose profiler keeps an entry for
 * every rule and run as long as the process lives.
 */
export async function secretlintFindings(content: string): Promise<string[]> {
  const found: string[] = [];
  const context: Parameters<Rule['create']>[0] = {
    createTranslator: () => () => {},
    report: ({ range }) => void found.push(content.slice(...range)),
  };
  for (const rule of rules as Rule[]) {
    if (!LEFT_OUT.test(rule.meta.id)) await rule.create(context, {}).file({ content, ext: '.txt' });
  }
  return found;
}
