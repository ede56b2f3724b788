import { containerIn, type JsonNode, memberOf, parseTree } from '../../../util/json/tree.js';
import { isDue, type Work } from '../../../util/work.js';
import { statusLabel } from '../../labels.js';
import type { Answer } from '../answer.js';
import { diffLines, type Finding, masked, reordering, type Sink, textFinding } from './diff-lines.js';
import { hashOf, sampleHash } from './hash.js';
import { type Likeness, type Pair, pairUp } from './pairing.js';
import { Position } from '../position.js';
import { Tokenizer } from '../tokens.js';

const CALL_ID = 'mcp-inspector/callId';
const LONGEST_DECODED = 500_000;

const ITEMS: Likeness<JsonNode> = {
  exact: (node) => sampleHash(node.source),
  masked: (node) => hashOf(masked(node.source.slice(0, 500))),
  features: (node, limit) =>
    node.scalars(limit).map(({ keySource = '', source }) => sampleHash(source, hashOf(keySource))),
};

const bytesOf = (block: JsonNode | undefined): string | undefined =>
  (memberOf(block, 'data') ?? memberOf(memberOf(block, 'resource'), 'blob'))?.value;

/** The text of an embedded file that is sent as base64, though its type says that it is text. */
function textOfBlob(block: JsonNode): string | undefined {
  const [type, blob] = ['mimeType', 'blob'].map((key) => memberOf(memberOf(block, 'resource'), key)?.value ?? '');
  if (!/^text\/|[/+](json|xml|yaml)\b/.test(type ?? '') || !blob || blob.length > LONGEST_DECODED) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.from(atob(blob), (char) => char.charCodeAt(0)));
  } catch {
    return undefined; // It is compared as bytes.
  }
}

/** The ids that we put in a request's `_meta`, when a server sends that back. Only the page sends them. */
function echoesIn(members: JsonNode[]): JsonNode[] {
  const isEcho = members.some(({ key }) => key === CALL_ID);
  return isEcho ? members.filter(({ key }) => key === CALL_ID || key === 'progressToken') : [];
}

const holdsOnlyEchoes = (node: JsonNode | undefined): boolean =>
  node?.type === 'object' && node.children.length > 0 && echoesIn(node.children).length === node.children.length;

function* childrenOf(node: JsonNode): Work<JsonNode[]> {
  const children: JsonNode[] = [];
  for (const child of node.eachChild()) if (children.push(child) && isDue()) yield;
  return children;
}

/** For each newer member, the index of the older one with its key, or with a key that has other digits. Else -1. */
function* pairMembers(before: JsonNode[], after: JsonNode[]): Work<number[]> {
  const byKey = new Map<string | undefined, number[]>();
  for (let from = before.length - 1; from >= 0; from--) {
    const { key } = before[from] as JsonNode;
    if (!byKey.get(key)?.push(from)) byKey.set(key, [from]);
    if (isDue()) yield;
  }
  const partners: number[] = [];
  for (const { key } of after) if (partners.push(byKey.get(key)?.pop() ?? -1) && isDue()) yield;
  const froms = [...byKey.values()].flat().sort((a, b) => a - b);
  const tos = [...partners.keys()].filter((to) => partners[to] === -1);
  if (!froms.length || !tos.length) return partners;
  const [olds, news] = [froms.map((from) => before[from] as JsonNode), tos.map((to) => after[to] as JsonNode)];
  for (const [from, to] of (yield* pairUp(olds, news, ITEMS)).steps) {
    const [old, fresh] = [olds[from]?.key, news[to]?.key];
    if (old && fresh && masked(old) === masked(fresh)) partners[tos[to] as number] = froms[from] as number;
  }
  return partners;
}

/** Compares two JSON values by their structure. */
class JsonDiffer {
  /** @param isInText The JSON is sent as text, so that an escape in it reaches the reader. */
  constructor(
    private readonly sink: Sink,
    private readonly isInText = false,
  ) {}

  /** Either value may be missing. */
  *values(before: JsonNode | undefined, after: JsonNode | undefined, position: Position): Work<void> {
    if (isDue(3)) yield;
    if (before?.source === after?.source) return;
    if (!before || !after || before.type !== after.type) {
      const isEcho = !(before && after) && holdsOnlyEchoes(before ?? after);
      yield* this.report(before, after, position, { isEcho });
    } else if (position.isBlock && bytesOf(before) !== bytesOf(after)) yield* this.blocks(before, after, position);
    else if (before.type === 'object')
      yield* this.members(yield* childrenOf(before), yield* childrenOf(after), position);
    else if (before.type === 'array') yield* this.items(yield* childrenOf(before), yield* childrenOf(after), position);
    else yield* this.scalars(before, after, position);
  }

  /** A repeated key is paired with its repeat. */
  *members(before: JsonNode[], after: JsonNode[], position: Position): Work<void> {
    const partners = yield* pairMembers(before, after);
    const order = partners.filter((from) => from >= 0);
    const moved = reordering(position, order, (from) => before[from]?.key ?? '');
    if (moved) yield* this.sink.add(moved);
    const kept = new Set(order);
    const removed = [...before.keys()].filter((from) => !kept.has(from)).map((from): Pair => [from, -1]);
    const echoes = new Set([...echoesIn(before), ...echoesIn(after)]);
    for (const [from, to] of [...removed, ...partners.map((from, to): Pair => [from, to])]) {
      const [old, fresh] = [before[from], after[to]];
      if (isDue()) yield;
      const isRenamed = old && fresh && (this.isInText ? old.keySource !== fresh.keySource : old.key !== fresh.key);
      if (!isRenamed && old?.source === fresh?.source) continue;
      const child = position.child(fresh?.key ?? old?.key ?? '', old?.key);
      if (isRenamed) {
        const keys = [old, fresh].map(({ keySource = '' }) => keySource) as [string, string];
        yield* this.sink.add(yield* textFinding(child, `${child.address} key`, keys, this.sink.tokenizer));
      }
      if (echoes.has((fresh ?? old) as JsonNode) || echoes.has(old as JsonNode)) {
        if (old?.source !== fresh?.source) yield* this.report(old, fresh, child, { isEcho: true });
      } else if (old) yield* this.values(old, fresh, child);
      else
        yield* this.report(old, fresh, child, { address: `${position.address} added`, isEcho: holdsOnlyEchoes(fresh) });
    }
  }

  private *items(before: JsonNode[], after: JsonNode[], position: Position): Work<void> {
    const { steps, order } = yield* pairUp(before, after, ITEMS);
    const moved = reordering(position, order, String);
    if (moved) yield* this.sink.add(moved);
    for (const [from, to] of steps) {
      const [old, fresh] = [before[from], after[to]];
      if (isDue()) yield;
      if (old?.source === fresh?.source) continue;
      if (old && fresh) yield* this.values(old, fresh, position.child(to, from));
      else {
        // In a list whose order varies, an item is not added at the same index each time.
        const address = `${position.address} ${old ? 'removed' : 'added'}`;
        yield* this.report(old, fresh, position.child(old ? from : to), { address, name: `${position.field} length` });
      }
    }
  }

  private *scalars(before: JsonNode, after: JsonNode, position: Position): Work<void> {
    const { sink } = this;
    const sides: [string, string] = [before.value, after.value];
    if (before.type === 'literal') {
      if (kindOf(before) !== kindOf(after)) return yield* this.report(before, after, position);
      return yield* sink.add(yield* textFinding(position, position.address, sides));
    }
    if (sides[0] === sides[1]) return this.isInText ? yield* this.report(before, after, position) : undefined;
    const older = sink.keepsStrings ? undefined : yield* containerIn(sides[0]);
    const newer = older && (yield* containerIn(sides[1]));
    if (newer) yield* new JsonDiffer(sink, true).values(older, newer, position.isBlockText ? position.data : position);
    else if (position.isBlockText || sides.some((side) => side.includes('\n'))) yield* diffLines(sides, position, sink);
    else yield* sink.add({ ...(yield* textFinding(position, position.address, sides, sink.tokenizer)), isText: true });
  }

  /** Other bytes of the same type are one value that may vary. */
  private *blocks(before: JsonNode, after: JsonNode, position: Position): Work<void> {
    const [old, fresh] = [before, after].map((block) => block.source.replace(/"(data|blob)":\s*"[^"]*"/, ''));
    const isBytes = old === fresh && Boolean(bytesOf(before) && bytesOf(after));
    const [was, now] = isBytes ? [before, after].map(textOfBlob) : [];
    if (was !== undefined && now !== undefined && was !== now)
      return yield* diffLines([was, now], position.child('resource').child('blob'), this.sink);
    const bytes = isBytes ? { address: `${position.address} bytes`, value: String(hashOf(after.source)) } : {};
    yield* this.report(before, after, position, { isBinary: true, ...bytes });
  }

  private report(
    before: JsonNode | undefined,
    after: JsonNode | undefined,
    position: Position,
    facts: Partial<Finding> = {},
  ): Work<void> {
    const kind = !before ? 'added' : !after ? 'removed' : 'changed';
    const address = `${position.address} ${kind}`;
    return this.sink.add({ position, address, kind, before: before?.source, after: after?.source, ...facts });
  }
}

const kindOf = ({ source }: JsonNode): string =>
  /^[tf]/.test(source) ? 'boolean' : source === 'null' ? source : 'number';

/** The members of a result that neither the status nor another step covers. Their order is the SDK's business. */
function extrasOf(root: JsonNode): JsonNode[] {
  const isCovered = (member: JsonNode): boolean =>
    member.key === 'isError'
      ? member.type === 'literal'
      : (member.key === 'content' || member.key === 'structuredContent') && member === memberOf(root, member.key);
  return root.children
    .filter((member) => !isCovered(member))
    .sort(({ key: a = '' }, { key: b = '' }) => +(a > b) - +(a < b));
}

function* diffResults(older: JsonNode, newer: JsonNode, sink: Sink): Work<void> {
  const result = Position.top('result');
  const differ = new JsonDiffer(sink);
  if (older.type !== 'object' || newer.type !== 'object') return yield* differ.values(older, newer, result);
  const both = (key: string): (JsonNode | undefined)[] => [memberOf(older, key), memberOf(newer, key)];

  sink.stage = 'structured';
  const [oldData, newData] = both('structuredContent');
  yield* differ.values(oldData, newData, oldData && newData ? Position.top('data') : result.child('structuredContent'));

  sink.stage = 'blocks';
  const [oldBlocks, newBlocks] = both('content');
  const isEmpty = (blocks?: JsonNode): boolean => !blocks || (blocks.type === 'array' && !blocks.children.length);
  if (!isEmpty(oldBlocks) || !isEmpty(newBlocks)) yield* differ.values(oldBlocks, newBlocks, result.child('content'));

  sink.stage = undefined;
  yield* differ.members(extrasOf(older), extrasOf(newer), result);
}

/** Hands the sink each place where two answers differ. It knows nothing of noise. */
export function* diffAnswers(older: Answer, newer: Answer, sink: Sink): Work<void> {
  const [before, after] = [statusLabel(older.call), statusLabel(newer.call)];
  if (before !== after)
    yield* sink.add({ position: Position.top('status'), address: 'status', kind: 'changed', before, after });
  for (const part of ['error', 'result'] as const) {
    const [before, after] = [older.body[part], newer.body[part]];
    const position = Position.top(part);
    if (before === after) continue;
    if (before === undefined || after === undefined) {
      const kind = before === undefined ? 'added' : 'removed';
      yield* sink.add({ position, address: `${part} ${kind}`, kind, before, after });
      continue;
    }
    const [old, fresh] = [yield* parseTree(before), yield* parseTree(after)];
    if (!old || !fresh) yield* diffLines([before, after], position, sink);
    else if (part === 'result') yield* diffResults(old.root, fresh.root, sink);
    else yield* new JsonDiffer(sink).values(old.root, fresh.root, position);
  }
}

/** The first places where two answers differ, noise included. */
export function* findingsOf(older: Answer, newer: Answer, limit: number, keepsStrings = false): Work<Finding[]> {
  const findings: Finding[] = [];
  function* add(finding: Finding): Work<void> {
    if (findings.length < limit) findings.push(finding);
    if (isDue()) yield;
  }
  yield* diffAnswers(older, newer, {
    tokenizer: new Tokenizer([older.run?.project, newer.run?.project]),
    keepsStrings,
    add,
  });
  return findings;
}
