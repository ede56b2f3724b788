import { memberOf, parseTree, type JsonNode, type JsonTree } from '../../util/json/tree.js';
import { isDue, type Work } from '../../util/work.js';
import { compareLines, hashText, volatileCause, type Context } from './compare-text.js';
import type { Difference } from './difference.js';
import { Fingerprints } from './fingerprints.js';
import { pairItems } from './pair-items.js';
import type { Place } from './place.js';

const BLOCK = 'result $.content[*]';
const BLOCK_TEXTS = [`${BLOCK}.text`, `${BLOCK}.resource.text`];
/** How many keys or positions tell of a new order. */
const ORDER_SHOWN = 20;
const ECHO = { volatile: 'echo' } as const;

const bytesOf = (block: JsonNode | undefined): string | undefined =>
  (memberOf(block, 'data') ?? memberOf(memberOf(block, 'resource'), 'blob'))?.value;

const CALL_ID = 'mcp-inspector/callId';

/** The ids that we put in a request's `_meta`, when a server sends that back. Only the page sends them. */
function echoesIn(members: JsonNode[]): JsonNode[] {
  const isEcho = members.some(({ key }) => key === CALL_ID);
  return isEcho ? members.filter(({ key }) => key === CALL_ID || key === 'progressToken') : [];
}

const holdsOnlyEchoes = (node: JsonNode | undefined): boolean =>
  node?.type === 'object' && node.children.length > 0 && echoesIn(node.children).length === node.children.length;

/** Two orders, from where they part. */
function reordering(before: (string | number)[], after: (string | number)[]): Omit<Difference, 'part' | 'path'> {
  const start = before.findIndex((item, at) => item !== after[at]);
  const list = (items: (string | number)[]): string =>
    [...(start > 0 ? ['…'] : []), ...items.slice(start, start + ORDER_SHOWN)].join(', ') +
    (items.length > start + ORDER_SHOWN ? ', …' : '');
  return { kind: 'reordered', before: list(before), after: list(after) };
}

/** Compares two JSON texts by their structure. */
export class JsonComparer {
  private prints?: [Fingerprints, Fingerprints];

  /** @param data For a whole result: the place of the data that its text blocks may hold. */
  constructor(
    private readonly older: JsonTree,
    private readonly newer: JsonTree,
    private readonly context: Context,
    private readonly data?: Place,
  ) {}

  /** Either value may be missing. */
  *values(before: JsonNode | undefined, after: JsonNode | undefined, place: Place): Work<void> {
    if (isDue(3)) yield;
    if (!before && !after) return;
    if (before && after && this.isVerbatim(before, after)) return;
    const isBinary = place.field === BLOCK && bytesOf(before) !== bytesOf(after);
    if (isBinary || !before || !after || before.type !== after.type) {
      const isEcho = !(before && after) && holdsOnlyEchoes(before ?? after);
      this.report(before, after, place, isBinary ? { isBinary } : isEcho ? ECHO : {});
    } else if (before.type === 'object') yield* this.members(before.children, after.children, place);
    else if (before.type === 'array') yield* this.items(before, after, place);
    else yield* this.scalars(before, after, place);
  }

  /** A repeated key is paired with its repeat. */
  *members(before: JsonNode[], after: JsonNode[], place: Place): Work<void> {
    const partners = yield* this.pairMembers(before, after);
    const isKept = new Uint8Array(before.length);
    let isInOrder = true;
    let last = -1;
    for (const from of partners) {
      if (from < 0) continue;
      isKept[from] = 1;
      isInOrder &&= from > last;
      last = from;
    }
    if (!isInOrder) {
      const keys = (members: JsonNode[]): string[] => members.map(({ key = '' }) => key);
      const kept = before.filter((_, from) => isKept[from]);
      const moved = after.filter((_, to) => partners[to] !== -1);
      this.context.findings.add(place.difference(reordering(keys(kept), keys(moved))));
    }
    const echoes = new Set([...echoesIn(before), ...echoesIn(after)]);
    for (const [from, member] of before.entries()) {
      if (isKept[from]) continue;
      if (echoes.has(member)) this.report(member, undefined, place.child(member.key ?? ''), ECHO);
      else yield* this.values(member, undefined, place.child(member.key ?? ''));
    }
    for (const [to, member] of after.entries()) {
      const old = before[partners[to] ?? -1];
      if (isDue()) yield;
      if (old && (old.key !== member.key || old.keySource !== member.keySource)) yield* this.keys(old, member, place);
      if (old && this.isVerbatim(old, member)) continue;
      if (echoes.has(member) || (old && echoes.has(old))) this.report(old, member, place.child(member.key ?? ''), ECHO);
      else yield* this.values(old, member, place.child(member.key ?? ''));
    }
  }

  /** Whether an escape in a string reaches the reader: it does in JSON that is sent as text. */
  private get keepsEscapes(): boolean {
    return !this.data;
  }

  private isVerbatim(before: JsonNode, after: JsonNode): boolean {
    if (before.end - before.start !== after.end - after.start) return false;
    return this.older.text.slice(before.start, before.end) === this.newer.text.slice(after.start, after.end);
  }

  private report(
    before: JsonNode | undefined,
    after: JsonNode | undefined,
    place: Place,
    facts: Partial<Difference>,
  ): void {
    this.context.findings.add(
      place.difference({
        kind: !before ? 'added' : !after ? 'removed' : 'changed',
        ...(before && { before: this.older.text.slice(before.start, before.end) }),
        ...(after && { after: this.newer.text.slice(after.start, after.end) }),
        ...facts,
      }),
    );
  }

  /** For each newer member, the position of the older one with its key, or with a key that is volatile. Else -1. */
  private *pairMembers(before: JsonNode[], after: JsonNode[]): Work<number[]> {
    if (before.length === after.length && before.every(({ key }, at) => key === after[at]?.key)) {
      return after.map((_, at) => at);
    }
    const partners = after.map(() => -1);
    const isTaken = new Uint8Array(before.length);
    for (const isMasked of [false, true]) {
      const places = new Map<string | number, number[]>();
      for (let from = before.length - 1; from >= 0; from--) {
        if (isTaken[from]) continue;
        const key = before[from]?.key ?? '';
        const name = isMasked ? (yield* hashText(key, this.context)).masked : key;
        if (!places.get(name)?.push(from)) places.set(name, [from]);
        if (isDue()) yield;
      }
      for (const [to, { key = '' }] of after.entries()) {
        if (partners[to] !== -1) continue;
        const from = places.get(isMasked ? (yield* hashText(key, this.context)).masked : key)?.pop() ?? -1;
        partners[to] = from;
        if (from >= 0) isTaken[from] = 1;
        if (isDue()) yield;
      }
    }
    return partners;
  }

  private *keys(before: JsonNode, after: JsonNode, place: Place): Work<void> {
    if (before.key === after.key && !this.keepsEscapes) return;
    const spell = ({ key, keySource }: JsonNode): string => keySource ?? `"${key}"`;
    const sides = { before: spell(before), after: spell(after) };
    const volatile = yield* volatileCause(sides.before, sides.after, this.context);
    const facts = { kind: 'changed' as const, ...sides, ...(volatile && { volatile }) };
    this.context.findings.add(place.child(after.key ?? '').difference(facts));
  }

  private *items(before: JsonNode, after: JsonNode, place: Place): Work<void> {
    if (before.children.length === 1 && after.children.length === 1) {
      return yield* this.values(before.children[0], after.children[0], place.child(0));
    }
    const { older, newer, context } = this;
    const [olderPrints, newerPrints] = (this.prints ??= [
      new Fingerprints(older, context),
      new Fingerprints(newer, context),
    ]);
    yield* olderPrints.take(before, place);
    yield* newerPrints.take(after, place);
    const { steps, order } = yield* pairItems([
      { nodes: before.children, prints: olderPrints },
      { nodes: after.children, prints: newerPrints },
    ]);
    if (order) context.findings.add(place.difference(reordering([...order.keys()], order)));
    for (const [from, to] of steps) {
      const [old, fresh] = [before.children[from], after.children[to]];
      if (!old || !fresh || !this.isVerbatim(old, fresh))
        yield* this.values(old, fresh, place.child(fresh ? to : from));
      else if (isDue()) yield;
    }
  }

  private *scalars(before: JsonNode, after: JsonNode, place: Place): Work<void> {
    const { context, data } = this;
    if (before.value === after.value) return this.keepsEscapes ? this.report(before, after, place, {}) : undefined;
    const isBlockText = data && before.type === 'string' && BLOCK_TEXTS.includes(place.field);
    if (isBlockText && !place.isIgnored && (yield* compareAsJson(before.value, after.value, data, context))) return;
    if (isBlockText || before.value.includes('\n') || after.value.includes('\n')) {
      return yield* compareLines(before.value, after.value, place, context);
    }
    const volatile = yield* volatileCause(before.value, after.value, context);
    this.report(before, after, place, volatile ? { volatile } : {});
  }
}

/** False, with nothing found, unless both texts hold an object or an array. */
function* compareAsJson(before: string, after: string, place: Place, context: Context): Work<boolean> {
  const older = /^\s*[[{]/.test(before) ? yield* parseTree(before) : undefined;
  const newer = older && /^\s*[[{]/.test(after) ? yield* parseTree(after) : undefined;
  if (!older || !newer) return false;
  yield* new JsonComparer(older, newer, context).values(older.root, newer.root, place);
  return true;
}
