import type { CallFilter, CallSort } from '../model/calls/call-filter.js';
import type { Call, CallWithBody, InspectorRecord, RecordSummary, Session, Tool } from '../model/types.js';
import type { Unsubscribe } from '../util/emitter.js';
import type { IgnoredFields } from '../model/compare/ignored.js';

/** What one write touched. Views reload only that. */
export interface Change {
  records: Set<string>;
  calls: Set<string>;
  sessions: Set<string>;
  /** A call began, and its end may be moments away. */
  started?: boolean;
  /** Set when a session saved this call and no other. */
  onlyCall?: Call;
  /** That call began a new record. */
  isNew?: boolean;
  /** The unrated calls now exceed the stored limits. */
  overflows?: boolean;
  /** The records file may be out of date. */
  rated?: boolean;
  /** A rated record got a call, also one that the records file does not take, such as an agent's rerun. */
  ratedCall?: boolean;
  /** A review changed, here or in the records file. */
  reviewed?: boolean;
  /** A deletion began, was undone, or became final. */
  deletions?: boolean;
  /** The link to the project folder changed. */
  project?: boolean;
  /** More is known about the calls of `records`. */
  evidence?: boolean;
  /** A field was ignored, or no longer is. */
  ignored?: boolean;
  /** The list of values that outside edits of the records file displaced has changed. */
  displaced?: boolean;
  /** Another tab made it. */
  elsewhere?: boolean;
  /** A tool or a server was seen for the first time. */
  names?: boolean;
  /** Anything may have changed. */
  everything?: boolean;
  /** The store is being erased. Writers stop at `begun`, and views start afresh at `done`. */
  erasure?: 'begun' | 'done';
}

export const changeOf = (part: Partial<Change>): Change => ({
  records: new Set(),
  calls: new Set(),
  sessions: new Set(),
  ...part,
});

export interface CallPage {
  /** Newest first. A page of a search may be empty and still have a cursor. */
  ids: string[];
  /** Gets the next page. Absent on the last one. */
  cursor?: string;
  /** How many calls pass the filter, if a host's source says so. */
  total?: number;
}

export interface SessionPage {
  /** Newest first. */
  sessions: Session[];
  hasMore?: boolean;
  /** Whether the others can be asked for. */
  isPaged?: boolean;
  total?: number;
}

/**
 * All that the history's views read. Arguments and results survive `structuredClone`, so a worker or a host's backend
 * can answer. A list leaves out ids that are unknown, and records that were deleted and can still be restored.
 */
export interface StoreReader {
  /** Calls `listener` for every change, from this tab or another. */
  subscribe(listener: (change: Change) => void): Unsubscribe;

  /** Only a source takes `sort`. */
  findCalls(filter: CallFilter, cursor?: string, signal?: AbortSignal, sort?: CallSort): Promise<CallPage>;
  /** Filters these ids, and sorts them newest first. */
  matchCalls(ids: string[], filter: CallFilter): Promise<string[]>;
  /** A row for each call: its record's summary, with that call as `latest`. */
  callRows(ids: string[]): Promise<RecordSummary[]>;
  callsWithBodies(ids: string[]): Promise<CallWithBody[]>;

  /** With `callId`, that call is shown as the latest. Rejects when there is no such record. */
  record(id: string, callId?: string): Promise<InspectorRecord>;
  summaries(recordIds: string[]): Promise<RecordSummary[]>;
  /** A tool's rated records, those un-rated after `since`, and those of its `limit` newest calls after `since`. */
  recordsOfTool(toolName: string, since: number, limit: number): Promise<RecordSummary[]>;
  /** In the order that the agent reads them: by priority, then age. */
  flagged(): Promise<RecordSummary[]>;
  /** The archived records that have a rerun, and so may have regressed. */
  rerunArchived(): Promise<RecordSummary[]>;
  ignoredFields(): Promise<IgnoredFields>;

  /** The one tool of a call's `definition`, or all those of a session's `toolList`. */
  definitions(hash: string): Promise<Tool[]>;
  /** The tools that have calls. */
  toolNames(): Promise<string[]>;
}

/** The ids of every matching call, a page at a time. */
export async function* callPages(reader: StoreReader, filter: CallFilter): AsyncGenerator<string[]> {
  let cursor: string | undefined;
  do {
    const page = await reader.findCalls(filter, cursor);
    cursor = page.cursor;
    if (page.ids.length) yield page.ids;
  } while (cursor !== undefined);
}

export async function requireBody(reader: StoreReader, callId: string): Promise<CallWithBody> {
  const [found] = await reader.callsWithBodies([callId]);
  if (!found) throw new Error('This call was deleted.');
  return found;
}

export const noSuchRecord = (id: string): Error => new Error(`There is no record "${id}". It may have been deleted.`);
