import type { JSONPathQuery } from 'json-p3';
import { oneLine } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { compilePath, locationsIn } from '../../util/json/locate.js';
import { formatPath, type PathStep } from '../../util/json/path.js';
import { compactJson, JsonText } from '../../util/json/text.js';
import { type Output, outputText, structuredText } from './content.js';
import { dataOf, describeValue, NO_DATA, valueAt } from './data.js';

/** Runs `locate` under a time limit. */
export type Locator = (task: 'locate', path: string, json: string) => Promise<PathStep[][] | 'timeout'>;

/** `locate`, perhaps with a time limit. */
export type Find = (path: string, json: string) => PathStep[][] | 'timeout';

/** With no filter, descent or union, a path visits each value once at most. */
const isLinear = ({ segments }: JSONPathQuery): boolean =>
  segments.every((segment) => segment.selectors.length === 1 && !/^(\.\.|\[\?)/.test(String(segment)));

/** Describes the deepest value that the path reaches, for an error message. */
function lastReached({ segments }: JSONPathQuery, data: unknown): string {
  let reached: PathStep[] = [];
  for (const segment of segments) {
    const step = compilePath(`$${String(segment)}`);
    const [found] = step.singularQuery() ? locationsIn(step, valueAt(data, reached)) : [];
    if (!found || valueAt(data, [...reached, ...found]) === undefined) break;
    reached = [...reached, ...found];
  }
  return `As for ${formatPath(reached)}, ${describeValue(valueAt(data, reached))}`;
}

function queryFor(data: unknown, path: string): JSONPathQuery {
  const query = compilePath(path);
  if (data === undefined) throw new Error(`${oneLine(path, 200)} matches nothing. ${NO_DATA}`);
  return query;
}

function matchesOf(data: unknown, path: string, query: JSONPathQuery, locations: ReturnType<Find>): PathStep[][] {
  const shown = oneLine(path, 200);
  if (locations === 'timeout') throw new Error(`${shown} took too long, and was stopped. Avoid nested repetition.`);
  // To the library, an exact number looks like an object with a key.
  const matches = locations.filter((steps) => valueAt(data, steps) !== undefined);
  if (!matches.length) throw new Error(`${shown} matches nothing. ${lastReached(query, data)}`);
  return matches;
}

/** The source texts at many paths of one JSON text. Each container on the way is scanned once. */
function textsAt(root: JsonText, paths: PathStep[][]): string[] {
  const split = new Map<JsonText, Map<PathStep, JsonText>>();
  const childOf = (parent: JsonText, step: PathStep): JsonText => {
    const children =
      split.get(parent) ??
      new Map<PathStep, JsonText>([
        ...parent.items().entries(),
        ...parent.members().map(({ key, value }) => [key, value] as const),
      ]);
    split.set(parent, children);
    return children.get(step) as JsonText;
  };
  return paths.map((steps) => compactJson(steps.reduce(childOf, root).text));
}

/**
 * The value at a JSONPath in a result's data, or the list of them if the path can match several. Numbers keep their
 * digits. Throws when there is no data, and when the path is bad, matches nothing or has to be stopped.
 */
export async function selectPath(data: unknown, path: string, stoppable: Locator): Promise<unknown> {
  const query = queryFor(data, path);
  const locations = isLinear(query) ? locationsIn(query, data) : await stoppable('locate', path, stringifyJson(data));
  const values = matchesOf(data, path, query, locations).map((steps) => valueAt(data, steps));
  return query.singularQuery() ? values[0] : values;
}

/** As `selectPath`, but gives the exact JSON text that the server sent. */
export function selectText(result: Output, path: string, find: Find): string {
  const data = dataOf(result);
  const query = queryFor(data, path);
  const locations = isLinear(query) ? locationsIn(query, data) : find(path, stringifyJson(data));
  const json = (data === result.structuredContent && structuredText(result)) || outputText({ output: result.output });
  const texts = textsAt(new JsonText(json), matchesOf(data, path, query, locations)).join();
  return query.singularQuery() ? texts : `[${texts}]`;
}
