import type { JSONPathQuery } from 'json-p3';
import { oneLine } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { compilePath, locationsIn } from '../../util/json/locate.js';
import { formatPath, type PathStep } from '../../util/json/path.js';
import { compactJson, JsonText } from '../../util/json/text.js';
import { type Output, outputText, structuredText } from './content.js';
import { dataOf, deeplyUnfolded, describeValue, NO_DATA, valueAt } from './data.js';

/** Runs `locate` under a time limit. */
export type Locator = (task: 'locate', path: string, json: string) => Promise<PathStep[][] | 'timeout'>;

/** `locate`, perhaps with a time limit. */
export type Find = (path: string, json: string) => PathStep[][] | 'timeout';

interface Matches {
  data: unknown;
  places: PathStep[][];
}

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

type Located = ReturnType<Find>;

/** Where a path matches. If it matches nothing, it is tried again inside the strings that hold JSON. */
function* matchesOf(given: unknown, path: string, query: JSONPathQuery): Generator<string, Matches, Located> {
  for (let [data, isUnfolded] = [given, false]; ; [data, isUnfolded] = [deeplyUnfolded(given), true]) {
    const locations = isLinear(query) ? locationsIn(query, data) : yield stringifyJson(data);
    if (locations === 'timeout')
      throw new Error(`${oneLine(path, 200)} took too long, and was stopped. Avoid nested repetition.`);
    // To the library, an exact number looks like an object with a key.
    const places = locations.filter((steps) => valueAt(data, steps) !== undefined);
    if (places.length || isUnfolded) return { data, places };
  }
}

function required({ data, places }: Matches, path: string, query: JSONPathQuery): PathStep[][] {
  if (!places.length) throw new Error(`${oneLine(path, 200)} matches nothing. ${lastReached(query, data)}`);
  return places;
}

/** The places that a path matches, perhaps none. */
export async function locatePath(data: unknown, path: string, stoppable: Locator): Promise<Matches> {
  const search = matchesOf(data, path, queryFor(data, path));
  let step = search.next();
  while (!step.done) step = search.next(await stoppable('locate', path, step.value));
  return step.value;
}

const childrenOf = (parent: JsonText): Map<PathStep, JsonText> =>
  new Map<PathStep, JsonText>([
    ...parent.items().entries(),
    ...parent.members().map(({ key, value }) => [key, value] as const),
  ]);

/** The source texts at many paths of one JSON text. Each container on the way is scanned once. */
function textsAt(root: JsonText, paths: PathStep[][]): string[] {
  const split = new Map<JsonText, Map<PathStep, JsonText>>();
  const childOf = (parent: JsonText, step: PathStep): JsonText => {
    const children =
      split.get(parent) ??
      childrenOf(parent.text.startsWith('"') ? new JsonText(JSON.parse(parent.text) as string) : parent);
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
  const matches = await locatePath(data, path, stoppable);
  const values = required(matches, path, query).map((steps) => valueAt(matches.data, steps));
  return query.singularQuery() ? values[0] : values;
}

/** As `selectPath`, but gives the exact JSON text that the server sent. */
export function selectText(result: Output, path: string, find: Find): string {
  const data = dataOf(result);
  const query = queryFor(data, path);
  const search = matchesOf(data, path, query);
  let step = search.next();
  while (!step.done) step = search.next(find(path, step.value));
  const json = (data === result.structuredContent && structuredText(result)) || outputText({ output: result.output });
  const texts = textsAt(new JsonText(json), required(step.value, path, query)).join();
  return query.singularQuery() ? texts : `[${texts}]`;
}
