import type { Finding } from './diff/diff-lines.js';
import type { Span } from './difference.js';
import type { Edit } from './diff/edits.js';
import type { IgnoredFields, IgnoreEdit } from './ignored.js';

/** In front of a name, it makes that difference count whatever is known of it. */
export const COUNTS = '!';
export const SPAN = '<any>';

const CONTEXT_LENGTH = 60;

export interface Scope {
  server: string;
  toolName: string;
}

/** Rules are listed under "tool @ server". Those under a tool's name alone hold on every server. */
export const keyOfScope = ({ server, toolName }: Scope): string => (server ? `${toolName} @ ${server}` : toolName);

export function rulesIn(ignored: IgnoredFields, scope: Scope): Omit<IgnoreEdit, 'isIgnored'>[] {
  const keys = new Set([scope.toolName, keyOfScope(scope)]);
  return [...keys].flatMap((toolName) => ignored.get(toolName)?.map((field) => ({ toolName, field })) ?? []);
}

export const rulesFor = (ignored: IgnoredFields, scope: Scope): string[] =>
  rulesIn(ignored, scope).map(({ field }) => field);

/** A span goes by the words around it, as far as they hold no digit, since another call of the tool has others there. */
export function spanName(field: string, text: string, [from, to]: Span): string {
  const left = text.slice(Math.max(0, from - CONTEXT_LENGTH), from).replace(/^.*\d[\p{L}]*/u, '');
  const right = text.slice(to, to + CONTEXT_LENGTH).replace(/[\p{L}]*\d.*$/u, '');
  const [before, after] = [
    /(?:\S+\s*){0,3}$/.exec(left.replace(/\S{25,}/g, ''))?.[0],
    /^(?:\s*\S{1,24}){0,2}/.exec(right)?.[0],
  ];
  return `${field} ~ ${`${before}${SPAN}${after}`.trim()}`;
}

/** What a rule calls a difference: `$.rows[*].rank`, `$.rows order`, or for a span, `text ~ took <any> ms`. */
export function nameOf({ position, name, kind, line, before = '', after = '' }: Finding, edit?: Edit): string {
  const field = position.isBlockText ? 'text' : position.field;
  if (name) return name.replace(position.field, () => field);
  if (edit) return !line && edit.was === before ? field : spanName(field, before, [edit.from, edit.to]);
  if (line)
    return `${field} ~ ${(before || after)
      .slice(0, CONTEXT_LENGTH)
      .replace(/\n[^]*/, '')
      .replace(/[^\W_]*\d[^\W_]*/g, SPAN)} (line)`;
  // A rule covers all that lies below its name, which here would be the whole answer.
  return /(\$|\[\*\]|^result \$\.(content|structuredContent))$/.test(field) ? `${field} ${kind}` : field;
}

const covers = (rule: string, name: string): boolean =>
  name.startsWith(rule) && (name === rule || (!rule.includes(' ~ ') && '.[ '.includes(name.charAt(rule.length))));

/** The user's word on a difference, if they gave one. */
export function rulingOn(rules: readonly string[], name: string): 'ignored' | 'counts' | undefined {
  if (rules.includes(COUNTS + name)) return 'counts';
  // Python wraps a tool's JSON text as `{ "result": text }`, and a rule may name a place in that text.
  const names = [name, name.replace(/^\$\.result\b/, '$')];
  return rules.some((rule) => names.some((it) => covers(rule, it))) ? 'ignored' : undefined;
}
