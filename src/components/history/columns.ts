import type { CallStatus, Failure, Rating, RecordSummary, ToolAnnotations } from '../../model/types.js';
import { iso } from '../../util/format.js';
import type { JsonObject } from '../../util/json/json.js';

const TITLES: Record<string, string> = {
  tool: 'Tool',
  status: 'Status',
  server: 'Server',
  client: 'Client',
  input: 'Input',
  output: 'Output',
  rating: 'Review',
  hints: 'Hints',
  tokens: 'Tokens',
  duration: 'Duration',
  time: 'Started',
  waterfall: 'Waterfall',
};

/** What a row knows of its call. */
export interface ListedCall {
  id: string;
  sessionId?: string;
  server: string;
  toolName: string;
  annotations?: ToolAnnotations;
  status: CallStatus;
  failure?: Failure;
  /** An ISO time. */
  startedAt: string;
  durationMs: number | null;
  tokens: number;
  /** Empty if the call has none. */
  meta: JsonObject;
  review: { rating: Rating | null; comment: string; author?: string };
}

/** A host's own column, or without `render`, one of ours under another title. */
export interface HostColumn {
  id: string;
  title?: string;
  /** Gives a DOM node, a Lit template, or a value that is shown as text. */
  render?: (call: ListedCall) => unknown;
}

export type Column = HostColumn & { title: string };

/** The keys that lead into a call's `meta`. */
export const metaPath = (id: string): string | undefined => /^meta\.(.+)/.exec(id)?.[1];
/** A header and its cells share it, and with it their width. */
export const classOf = ({ id, render }: Column): string => `c-${render || metaPath(id) ? 'meta' : id}`;

const ownTitle = (id: string): string | undefined =>
  metaPath(id) ?? (Object.hasOwn(TITLES, id) ? TITLES[id] : undefined);
const titled = (column: HostColumn): Column => ({ ...column, title: column.title ?? ownTitle(column.id) ?? column.id });
const named = (ids: string[]): Column[] => ids.map((id) => titled({ id }));

export const RECORD_COLUMNS = named(['tool', 'input', 'output', 'rating', 'hints', 'tokens', 'duration', 'time']);
const CALL_COLUMNS = [...RECORD_COLUMNS, ...named(['waterfall'])];

export function listedCall({ latest, review }: RecordSummary): ListedCall {
  const { id, sessionId, server, toolName, annotations, status, failure, durationMs, tokens, meta = {} } = latest;
  const { rating = null, comment = '', author } = review ?? {};
  const facts = { id, sessionId, server, toolName, annotations, status, failure, durationMs, tokens, meta };
  return { ...facts, startedAt: iso(latest.startedAt), review: { rating, comment, author } };
}

function faultOf(column: HostColumn | undefined): string | undefined {
  const { id, render } = column ?? {};
  if (typeof id !== 'string') return 'A column must be a name, or an object with an id.';
  if (render === undefined && ownTitle(id) === undefined)
    return `There is no column "${id}". Use ${Object.keys(TITLES).join(', ')} or meta.<key>, or give it a render function.`;
  return render !== undefined && typeof render !== 'function'
    ? `The render of column "${id}" must be a function.`
    : undefined;
}

/** A host's `columns`. The tool's is the button that opens a row, so it is never left out. */
export function readColumns(given: string | readonly (string | HostColumn)[] | null | undefined): {
  columns: Column[];
  fault?: string;
} {
  const entries = [given ?? []]
    .flat()
    .flatMap((entry): HostColumn[] =>
      typeof entry === 'string' ? (entry.match(/[^\s,]+/g) ?? []).map((id) => ({ id })) : [entry],
    );
  if (!entries.length) return { columns: CALL_COLUMNS };
  const columns = [...new Map(entries.filter((one) => !faultOf(one)).map((one) => [one.id, titled(one)])).values()];
  const hasTool = columns.some(({ id, render }) => id === 'tool' && !render);
  return { columns: hasTool ? columns : [...named(['tool']), ...columns], fault: entries.map(faultOf).find(Boolean) };
}
