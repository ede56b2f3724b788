import { type JsonObject, parseJson } from '../../util/json/json.js';
import { schemasAlong } from '../secrets/marked-inputs.js';
import { leavesOf, mapLeaves } from './propose/leaves.js';
import { fillValue, loneNameOf, type Scope, splitReferences, variableOf } from './references.js';
import type { Test } from './types.js';
import { callsOf } from './steps.js';

export const WHERE_TO_SET = "in the environment, or in the project's .env, which git must ignore";

/** The names of the variables that a test reads. */
export function variablesOf({ version, steps, cleanup = [] }: Test): string[] {
  if (version !== 2) return [];
  const paths = callsOf({ steps, cleanup }).flatMap(({ expect }) => Object.keys(expect?.at ?? {}));
  const texts = [...leavesOf([steps, cleanup, paths])].flatMap(({ value }) => (typeof value === 'string' ? value : []));
  const references = texts.flatMap((text) => splitReferences(text).filter((_part, index) => index % 2));
  return [...new Set(references.flatMap((reference) => variableOf(reference) ?? []))];
}

/** Reads the variables of a run, so that an unset one ends it before any call. */
export async function readVariables(
  names: string[],
  read: (() => Promise<Record<string, string>>) | undefined,
): Promise<Record<string, string>> {
  if (!names.length) return {};
  if (!read) {
    throw new Error(
      `This test reads ${names.join(', ')}, and a page has no variables. Run it with "test", under "open" or in VS Code.`,
    );
  }
  const values = await read();
  const unset = names.filter((name) => !values[name]);
  if (!unset.length) return Object.fromEntries(names.map((name) => [name, values[name] ?? '']));
  const [verb, them] = unset.length > 1 ? ['are', 'them'] : ['is', 'it'];
  throw new Error(`${unset.join(', ')} ${verb} not set, so nothing was called. Set ${them} ${WHERE_TO_SET}.`);
}

/** Fills in an input or an answer. A variable, or an id from a text, is text unless it stands alone where `schema` takes only a number. */
export function fillInput(written: JsonObject, schema: unknown, scope: Scope): JsonObject {
  return mapLeaves(written, ({ steps, value }) => {
    const filled = fillValue(value, scope);
    const name = typeof value === 'string' ? loneNameOf(value) : undefined;
    if (!name || !scope.get(name)?.isText || !/^-?(0|[1-9]\d*)(\.\d+)?$/.test(String(filled))) return filled;
    const types = (schemasAlong(schema, steps).at(-1) ?? []).flatMap(({ type }) => type);
    const isNumber = !types.includes('string') && (types.includes('number') || types.includes('integer'));
    return isNumber ? parseJson(String(filled)) : filled;
  }) as JsonObject;
}
