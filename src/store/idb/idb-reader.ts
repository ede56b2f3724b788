import type { CallFilter } from '../../model/calls/call-filter.js';
import type { CallWithBody, InspectorRecord, RecordSummary, Session, Tool } from '../../model/types.js';
import type { Unsubscribe } from '../../util/emitter.js';
import type { CallPage, Change, StoreReader } from '../reader.js';
import { findCalls, matchCalls, toolNames } from './call-search.js';
import type { Database } from './database.js';
import { rowOf, shownCalls, summariesOf, toolsOf, withBody } from './records.js';
import { allSessions } from './sessions.js';
import type { IgnoredFields } from '../../model/compare/ignored.js';

type Reviewing = typeof import('./reviewing.js');

export class IdbReader implements StoreReader {
  private loading?: Promise<Reviewing>;

  constructor(protected readonly db: Database) {}

  /** One promise for all, so that requests keep their order while it loads. */
  protected get reviewing(): Promise<Reviewing> {
    return (this.loading ??= import('./reviewing.js').catch((error: unknown) => {
      this.loading = undefined;
      throw error;
    }));
  }

  subscribe(listener: (change: Change) => void): Unsubscribe {
    return this.db.changes.subscribe(listener);
  }

  async findCalls(filter: CallFilter, cursor?: string): Promise<CallPage> {
    const find = filter.search ? (await import('./digests/text-search.js')).searchCalls : findCalls;
    return this.db.read((tx) => find(tx, filter, cursor));
  }

  async matchCalls(ids: string[], filter: CallFilter): Promise<string[]> {
    const { search } = filter;
    const text = search && (await import('./digests/text-search.js'));
    return this.db.read(async (tx) => {
      const calls = await matchCalls(tx, ids, filter);
      return text ? text.holding(tx, calls, search) : calls.map(({ id }) => id);
    });
  }

  callRows(ids: string[]): Promise<RecordSummary[]> {
    return this.db.read(async (tx) => Promise.all((await shownCalls(tx, ids)).map((call) => rowOf(tx, call))));
  }

  async callsWithBodies(ids: string[]): Promise<CallWithBody[]> {
    // Whoever sees a result can then rate it, even if the page's server has gone by then.
    await this.reviewing;
    return this.db.read(async (tx) => Promise.all((await shownCalls(tx, ids)).map((call) => withBody(tx, call))));
  }

  async record(id: string, callId?: string): Promise<InspectorRecord> {
    const { recordOf } = await this.reviewing;
    return this.db.read((tx) => recordOf(tx, id, callId));
  }

  summaries(recordIds: string[]): Promise<RecordSummary[]> {
    return this.db.read((tx) => summariesOf(tx, recordIds));
  }

  async recordsOfTool(toolName: string, since: number, limit: number): Promise<RecordSummary[]> {
    const { recordIdsOfTool } = await this.reviewing;
    return this.db.read(async (tx) => summariesOf(tx, await recordIdsOfTool(tx, toolName, since, limit)));
  }

  async flagged(): Promise<RecordSummary[]> {
    const { allFlagged } = await import('./rated-records.js');
    return this.db.read(allFlagged);
  }

  definitions(hash: string): Promise<Tool[]> {
    return this.db.read((tx) => toolsOf(tx, hash));
  }

  async rerunArchived(): Promise<RecordSummary[]> {
    const { rerunArchived } = await import('./rated-records.js');
    return this.db.read(rerunArchived);
  }

  async ignoredFields(): Promise<IgnoredFields> {
    return this.db.read((await import('./ignored-fields.js')).ignoredOf);
  }

  toolNames(): Promise<string[]> {
    return this.db.read(toolNames);
  }

  sessions(): Promise<Session[]> {
    return this.db.read(allSessions);
  }
}
