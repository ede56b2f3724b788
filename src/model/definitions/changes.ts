import { isObject, stringifyJson } from '../../util/json/json.js';
import type { Tool, ToolAnnotations } from '../types.js';
import type { Finding } from './finding.js';
import { mayBeDestructive } from './hints.js';
import { schemaBreaks } from './schema-breaks.js';

const ACCEPT = 'run "check --update"';

const breaking = (message: string, remedy: string): Finding => ({
  level: 'breaking',
  message,
  fix: `${remedy}, or ${ACCEPT} if clients are ready for it.`,
});
const change = (message: string): Finding => ({ level: 'change', message, fix: `To accept it, ${ACCEPT}.` });

/** With the protocol's defaults for hints that are left out. */
const GUARANTEES: Record<string, (hints: ToolAnnotations | undefined) => boolean> = {
  'It is no longer read-only (readOnlyHint).': (hints) => hints?.readOnlyHint === true,
  'It may now be destructive (destructiveHint).': (hints) => !mayBeDestructive(hints),
  'It is no longer safe to repeat (idempotentHint).': (hints) => hints?.idempotentHint === true,
  'It may now reach the outside world (openWorldHint).': (hints) => hints?.openWorldHint === false,
};

function* breaksOf(before: Tool, after: Tool): Generator<Finding> {
  for (const { path, what } of schemaBreaks(before.inputSchema, after.inputSchema, 'input')) {
    yield breaking(`Input $${path}: ${what}.`, 'Accept the earlier input too');
  }
  const remedy = 'Keep what the output promised';
  if (before.outputSchema && !after.outputSchema) yield breaking('Its outputSchema was removed.', remedy);
  else if (before.outputSchema) {
    for (const { path, what } of schemaBreaks(before.outputSchema, after.outputSchema, 'output')) {
      yield breaking(`Output $${path}: ${what}.`, remedy);
    }
  }
  // A tool that only reads is safe to repeat, whatever it says.
  const hints =
    after.annotations?.readOnlyHint === true ? { ...after.annotations, idempotentHint: true } : after.annotations;
  for (const [message, holds] of Object.entries(GUARANTEES)) {
    if (holds(before.annotations) && !holds(hints)) yield breaking(message, 'Restore the hint');
  }
}

function isSame(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((item, at) => isSame(item, b[at]));
  if (isObject(a) && isObject(b)) return Object.keys({ ...a, ...b }).every((key) => isSame(a[key], b[key]));
  return a === undefined || b === undefined ? a === b : stringifyJson(a) === stringifyJson(b);
}

function compareTool(before: Tool | undefined, after: Tool | undefined): Finding[] {
  if (!before) return [change('It is new.')];
  if (!after) return [breaking('It was removed.', 'Bring it back')];
  const keys = Object.keys({ ...before, ...after }) as (keyof Tool)[];
  const differing = keys.filter((key) => !isSame(before[key], after[key]));
  if (!differing.length) return [];
  const breaks = [...breaksOf(before, after)];
  return breaks.length ? breaks : [change(`Its ${differing.join(', ')} changed, and nothing breaks.`)];
}

/** How a server's tools differ from earlier ones, and which differences break a client. Order is no difference. */
export function definitionChanges(before: Tool[], after: Tool[]): Finding[] {
  const byName = (tools: Tool[]): Map<string, Tool> => new Map(tools.map((tool) => [tool.name, tool]));
  const [old, now] = [byName(before), byName(after)];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((tool) =>
    compareTool(old.get(tool), now.get(tool)).map((finding) => ({ tool, ...finding })),
  );
}
