// Checks what a host's source answers. Each error names the field.
import { oneLine } from '../../util/format.js';
import { aCount, anAmount, anArray, aName, aString, aTime, expect, Fields, type Kind } from '../../util/json/fields.js';
import { buildCall, PREVIEW_LENGTH } from '../calls/call.js';
import { readImportedCall } from '../calls/imported-call.js';
import type { ToolStats } from '../calls/stats.js';
import type { CountTokens } from '../calls/tokens.js';
import { readProposal } from '../records/proposal.js';
import type { CallWithBody, HostReview, Proposal, Session } from '../types.js';
import type { Facets } from './history-source.js';

/** A call as the backend returned it. */
export interface Reported extends CallWithBody {
  review?: HostReview;
  proposal?: Proposal;
}

export interface Page<T> {
  items: T[];
  /** As JSON, so that the source gets its cursor back as the kind of value that it gave. */
  cursor?: string;
  total?: number;
}

const aMoment: Kind<number> = { expected: aTime.expected, read: (value) => anAmount.read(value) ?? aTime.read(value) };

export function readCall(entry: unknown, path: string, countTokens?: CountTokens): Reported {
  const fields = new Fields(entry, path);
  const { raw } = fields;
  const isBare = !raw.result && !raw.error && !raw.status;
  const { start, end, review } = readImportedCall(isBare ? { ...raw, status: 'completed' } : raw, path);
  // Each of a backend's calls is a record of its own, with its own review.
  const { call, body } = buildCall({ ...start, rerunOf: undefined }, end, countTokens);
  const outputPreview = call.outputPreview || oneLine(fields.optional('preview', aString) ?? '', PREVIEW_LENGTH);
  const proposal = fields.child('proposal');
  return { call: { ...call, outputPreview }, body, review, proposal: proposal && readProposal(proposal, call.id) };
}

export function readSession(entry: unknown, path: string): Session {
  const fields = new Fields(entry, path);
  const startedAt = fields.required('startedAt', aMoment);
  const endedAt = fields.optional('endedAt', aMoment) ?? null;
  const counts = { calls: fields.optional('calls', aCount), tokens: fields.optional('tokens', anAmount) };
  return {
    id: fields.required('id', aName),
    source: 'import',
    clientName: fields.optional('clientName', aString),
    server: fields.optional('server', aString) ?? '',
    startedAt,
    endedAt,
    seenAt: endedAt ?? startedAt,
    calls: counts.calls ?? 0,
    tokens: counts.tokens ?? 0,
    exactTokens: counts.tokens,
    unrecorded: (['calls', 'tokens'] as const).filter((name) => counts[name] === undefined),
  };
}

/** @param asked The cursor of the request. */
export function readPage<T>(
  reply: unknown,
  key: string,
  read: (entry: unknown, path: string) => T,
  asked: string | undefined,
): Page<T> {
  const page = new Fields(reply, 'reply');
  const { nextCursor } = page.raw;
  const cursor = (nextCursor ?? '') === '' ? undefined : JSON.stringify(nextCursor);
  if (cursor !== undefined && cursor === asked) throw new Error('its nextCursor is the cursor that it was given');
  const items = page.required(key, anArray).map((entry, at) => read(entry, `${key}[${at}]`));
  return { items, cursor, total: page.optional('total', aCount) };
}

export function readStats(reply: unknown): ToolStats[] {
  const rows = expect(reply, anArray, 'reply').map((entry, at) => new Fields(entry, `reply[${at}]`));
  const stats = rows.map((row) => ({
    server: row.optional('server', aString) ?? '',
    toolName: row.required('toolName', aName),
    calls: row.required('calls', aCount),
    failures: row.required('failures', aCount),
    p50Ms: row.optional('p50Ms', anAmount) ?? null,
    p95Ms: row.optional('p95Ms', anAmount) ?? null,
    tokens: row.optional('tokens', anAmount) ?? 0,
  }));
  return stats.filter(({ calls }) => calls > 0).sort((a, b) => b.calls - a.calls);
}

export function readFacets(reply: unknown): Partial<Facets> {
  const facets = new Fields(reply, 'reply');
  const names = (key: string): string[] | undefined =>
    facets.optional(key, anArray)?.map((name, at) => expect(name, aString, `${key}[${at}]`));
  return { tools: names('tools'), servers: names('servers') };
}
