import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import type { Tool, ToolAnnotations } from '../types.js';
import type { Finding } from './finding.js';
import { mayBeDestructive } from './hints.js';
import { schemaBreaks } from './schema-breaks.js';
import { taskSupportOf } from '../servers/task-support.js';
import { isVisibleTo } from './app.js';
import { listOf } from './subschemas.js';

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

function* toolBreaks(before: Tool, after: Tool): Generator<Finding> {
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
  const [was, is] = [before, after].map(taskSupportOf);
  if (is === 'required' && was !== is)
    yield breaking('It can now be called only as a task (taskSupport).', 'Make that "optional"');
  if ((was === 'required' || was === 'optional') && is !== 'required' && is !== 'optional')
    yield breaking('It can no longer be called as a task (taskSupport).', 'Make that "optional"');
  for (const caller of ['model', 'app'] as const) {
    if (isVisibleTo(caller, before) && !isVisibleTo(caller, after))
      yield breaking(`The ${caller} can no longer call it (visibility).`, `Add "${caller}" again`);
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

type BreaksOf<T> = (before: T, after: T) => Iterable<Finding>;

function compareItem<T extends object>(before: T | undefined, after: T | undefined, breaksOf: BreaksOf<T>): Finding[] {
  if (!before) return [change('It is new.')];
  if (!after) return [breaking('It was removed.', 'Bring it back')];
  const keys = Object.keys({ ...before, ...after }) as (keyof T)[];
  const differing = keys.filter((key) => !isSame(before[key], after[key]));
  if (!differing.length) return [];
  const breaks = [...breaksOf(before, after)];
  return breaks.length ? breaks : [change(`Its ${differing.join(', ')} changed, and nothing breaks.`)];
}

function listChanges<T extends object>(
  lists: [T[], T[]],
  nameOf: (item: T) => string,
  breaksOf: BreaksOf<T>,
): Finding[] {
  const [old, now] = lists.map((items) => new Map(items.map((item) => [nameOf(item), item])));
  return [...new Set(lists.flat().map(nameOf))].flatMap((tool) =>
    compareItem(old?.get(tool), now?.get(tool), breaksOf).map((finding) => ({ tool, ...finding })),
  );
}

/** How a server's tools differ from earlier ones, and which differences break a client. Order is no difference. */
export const definitionChanges = (before: Tool[], after: Tool[]): Finding[] =>
  listChanges([before, after], ({ name }) => name, toolBreaks);

/** A server's lists besides its tools: what an item is called, and the field that names it. */
export const OTHER_LISTS = {
  prompts: ['prompt', 'name'],
  resources: ['resource', 'uri'],
  resourceTemplates: ['resource template', 'uriTemplate'],
} as const;

export type OtherList = keyof typeof OTHER_LISTS;

/** A list is absent if it is not known, as in a snapshot of an earlier release. */
export interface Definitions extends Partial<Record<OtherList, JsonObject[]>> {
  tools: Tool[];
}

function* itemBreaks(before: JsonObject, after: JsonObject): Generator<Finding> {
  const [old = [], now = []] = [before, after].map((item) => listOf(item.arguments).filter(isObject));
  for (const { name } of old.filter((was) => !now.some((is) => is.name === was.name)))
    yield breaking(`Its argument ${stringifyJson(name)} was removed.`, 'Accept it again');
  for (const { name } of now.filter((is) => is.required && !old.some((was) => was.name === is.name && was.required)))
    yield breaking(`Its argument ${stringifyJson(name)} is now required.`, 'Make it optional');
  if (before.mimeType && before.mimeType !== after.mimeType)
    yield breaking(
      `Its mimeType went from ${stringifyJson(before.mimeType)} to ${after.mimeType ? stringifyJson(after.mimeType) : 'none'}.`,
      'Restore it',
    );
}

/** The changes in every list that both sides know. `tool` then names an item, as in "prompt triage". */
export function allChanges(before: Definitions, after: Definitions): Finding[] {
  const others = Object.entries(OTHER_LISTS).flatMap(([list, [noun, key]]) => {
    const [old, now] = [before[list as OtherList], after[list as OtherList]];
    return old && now ? listChanges([old, now], (item) => `${noun} ${String(item[key])}`, itemBreaks) : [];
  });
  return [...definitionChanges(before.tools, after.tools), ...others];
}
