import { memberOf, parseTree, type JsonNode, type JsonTree } from '../../util/json/tree.js';
import { finishInSlices, type Work } from '../../util/work.js';
import { statusLabel } from '../labels.js';
import type { Body, Call } from '../types.js';
import { JsonComparer } from './compare-json.js';
import { compareLines, type Context } from './compare-text.js';
import type { Comparison } from './difference.js';
import { Findings } from './findings.js';
import { Place } from './place.js';

/** What is compared of a call. A `CallWithBody` is one. */
export interface Answer {
  call: Pick<Call, 'status' | 'failure' | 'startedAt' | 'durationMs'>;
  body: Pick<Body, 'result' | 'error'>;
}

/** Some frameworks wrap a text block's words as `{ "result": text }`. The block alone is then compared. */
function onlyWrapsText({ root }: JsonTree): boolean {
  const [wrapped, other] = memberOf(root, 'structuredContent')?.children ?? [];
  const text = memberOf(memberOf(root, 'content')?.children[0], 'text');
  return wrapped?.key === 'result' && !other && wrapped.type === 'string' && wrapped.value === text?.value;
}

/** The members of a result that neither the status nor another step covers. Their order is the SDK's business. */
function extrasOf({ root }: JsonTree): JsonNode[] {
  const isCovered = (member: JsonNode): boolean =>
    member.key === 'isError'
      ? member.type === 'literal'
      : (member.key === 'content' || member.key === 'structuredContent') && member === memberOf(root, member.key);
  return root.children
    .filter((member) => !isCovered(member))
    .sort(({ key: a = '' }, { key: b = '' }) => +(a > b) - +(a < b));
}

function* compareResults(older: JsonTree, newer: JsonTree, ignored: readonly string[], context: Context): Work<void> {
  const { findings } = context;
  const [data, result] = [Place.top('data', ignored), Place.top('result', ignored)];
  const comparer = new JsonComparer(older, newer, context, data);
  if (older.root.type !== 'object' || newer.root.type !== 'object') {
    return yield* comparer.values(older.root, newer.root, result);
  }
  const both = (key: string): (JsonNode | undefined)[] => [memberOf(older.root, key), memberOf(newer.root, key)];

  findings.stage = 'structured';
  const [oldData, newData] = both('structuredContent');
  if (!onlyWrapsText(older) || !onlyWrapsText(newer)) {
    yield* comparer.values(oldData, newData, oldData && newData ? data : result.child('structuredContent'));
  }

  findings.stage = 'copy';
  const [oldBlocks, newBlocks] = both('content');
  const isEmpty = (blocks?: JsonNode): boolean => !blocks || (blocks.type === 'array' && !blocks.children.length);
  if (!isEmpty(oldBlocks) || !isEmpty(newBlocks)) yield* comparer.values(oldBlocks, newBlocks, result.child('content'));

  findings.stage = undefined;
  yield* comparer.members(extrasOf(older), extrasOf(newer), result);
}

function* comparePart(
  part: 'result' | 'error',
  [before, after]: (string | undefined)[],
  ignored: readonly string[],
  context: Context,
): Work<void> {
  if (before === after) return;
  const place = Place.top(part, ignored);
  if (before === undefined) return context.findings.add(place.difference({ kind: 'added', after }));
  if (after === undefined) return context.findings.add(place.difference({ kind: 'removed', before }));
  const older = yield* parseTree(before);
  const newer = yield* parseTree(after);
  if (!older || !newer) yield* compareLines(before, after, place, context);
  else if (part === 'result') yield* compareResults(older, newer, ignored, context);
  else yield* new JsonComparer(older, newer, context).values(older.root, newer.root, place);
}

/** `compareOutputs`, for a caller that cannot wait: give it to `finishNow`. */
export function* comparing(before: Answer, after: Answer, ignored: readonly string[] = []): Work<Comparison> {
  const context: Context = { calls: [before.call, after.call], findings: new Findings() };
  const status = { before: statusLabel(before.call), after: statusLabel(after.call) };
  if (status.before !== status.after) context.findings.add({ part: 'status', path: '', kind: 'changed', ...status });
  for (const part of ['error', 'result'] as const) {
    yield* comparePart(part, [before.body[part], after.body[part]], ignored, context);
  }
  return context.findings.comparison;
}

/**
 * The one verdict on two outputs, for the panel, the API and the agent. It works in short tasks.
 * @param ignored The fields that the user ignores for this tool.
 */
export function compareOutputs(
  before: Answer,
  after: Answer,
  ignored: readonly string[] = [],
  signal?: AbortSignal,
): Promise<Comparison> {
  return finishInSlices(comparing(before, after, ignored), signal);
}
