import type { ImportedCall } from '../model/calls/imported-call.js';
import type { CallFilter } from '../model/calls/call-filter.js';
import type { ToolStats } from '../model/calls/stats.js';
import type { InspectorRecord, Rating, Tool } from '../model/types.js';
import type { HostTransport, ServerInfo, ServerTarget } from '../transport/types.js';
import { sharedSymbol } from '../util/shared-symbol.js';
import { untracked } from '../util/signals.js';
import { features } from '../features.js';
import { type CallOptions, callTool, type ToolCall } from './calls/execute.js';
import { observe } from './calls/observe.js';
import { Core } from './core.js';
import { settingsOf } from './core-services.js';
import { erase, followErasure } from './history/erasure.js';
import { stats } from './history/metrics.js';
import { importCalls, type ImportResult } from './imports/import-calls.js';
import { checkOptions, type InspectorOptions } from './options.js';
import { type Reviewing, reviewingOf } from './reviews/reviewing.js';
import { serversOf } from './servers/servers.js';
import type { Query, Service } from './service.js';
import { type Sync, syncOf, type SyncTarget } from './sync/sync.js';

/** Servers, calls and reviews over one store. Every tag that uses it shows what it does. */
export class Inspector {
  /** @internal */ readonly core: Core;
  /** Settles when this tab has cleared its own state after the latest erasure. */
  private clearing?: Promise<void>;

  /** @internal */
  constructor(store: string) {
    this.core = new Core(store);
    this.core.changes.subscribe(({ erasure }) => {
      if (erasure) (this.clearing = followErasure(this.core, erasure)).catch(this.core.report);
    });
    // A folder that was linked on an earlier visit syncs whether or not the page shows `<mcp-sync>`.
    this.core.opened.subscribe(() => syncOf(this.core).start());
  }

  /** @internal */
  use<T>(service: Service<T>): T {
    return service(this.core);
  }

  /** @internal */
  query<T, Args extends unknown[]>(Kind: Query<T, Args>, ...args: Args): T {
    return new Kind(this.core, ...args);
  }

  /**
   * Connects to a server, in place of any with the same name. Rejects with a `ConnectionError` if the first attempt
   * fails; an unreachable server is then tried again in the background. `name` in the result is the one to use here.
   */
  async connect(target: ServerTarget): Promise<ServerInfo & { name: string }> {
    const server = serversOf(this.core).add(target);
    const { connection } = await server.ready();
    return { ...connection.info, name: server.name };
  }

  /** Closes a server's connection and session, and forgets the server. Its history stays. */
  async disconnect(server?: string): Promise<void> {
    const servers = serversOf(this.core);
    await servers.remove(servers.require(server));
  }

  /** Every page of a server's tools, from the cache while that is fresh. */
  async listTools(server?: string): Promise<Tool[]> {
    const found = serversOf(this.core).require(server);
    await found.ready();
    return [...(await found.tools.get())];
  }

  /** Resolves with the record however the call ends. Rejects only when nothing could be sent. */
  async callTool(call: ToolCall): Promise<InspectorRecord> {
    return callTool(this.core, call);
  }

  /** Sends a record's input again, and settles as `callTool` does once the verdict is known. Its rating, comment and first output stay. */
  async rerun(id: string, options: CallOptions = {}): Promise<InspectorRecord> {
    return this.withVerdict(await (await features.verdicts()).rerun(this.core, id, options));
  }

  /** A record with its latest answer. After a rerun it has `change`. Rejects when there is no such record. */
  async getRecord(id: string): Promise<InspectorRecord> {
    if (typeof id !== 'string') throw new TypeError("getRecord needs a record's id.");
    const record = await this.withVerdict(await reviewingOf(this.core).record(id));
    const [summary] = await this.core.reader.summaries([id]);
    const [meta, author] = [summary?.first.meta, summary?.review?.author];
    return { ...record, ...(meta && { meta }), ...(author && { author }) };
  }

  /** `bad` flags a record, `good` archives it, and null takes the rating back. A comment left out stays as it is. */
  async rate(id: string, rating: Rating | null, comment?: string): Promise<InspectorRecord> {
    const reviewing = reviewingOf(this.core);
    return this.withVerdict((await reviewing.rate(id, rating, comment)) ?? (await reviewing.record(id)));
  }

  /**
   * Keeps the records file of a project folder in step with the store. Resolves after the first sync.
   * A store belongs to one folder: another is refused, unless `replace` is set.
   */
  async syncTo(target: SyncTarget, { replace = false }: { replace?: boolean } = {}): Promise<void> {
    return syncOf(this.core).link(target, { replace });
  }

  /** Wraps the transport of a host's own client, and records its calls. `server` defaults to the name it reports. */
  observe<T extends HostTransport>(transport: T, { server }: { server?: string } = {}): T {
    return observe(this.core, transport, server);
  }

  /** Adds calls from a host's own history. Known ids are skipped, unless `replace` is set. A bad entry is named, and the rest are kept. */
  async importCalls(calls: ImportedCall[], { replace = false }: { replace?: boolean } = {}): Promise<ImportResult> {
    return importCalls(this.core, calls, { replace });
  }

  /**
   * For a logout: removes the history, reviews, drafts and the link to a folder, from the disk and from the screen of
   * every tab. Servers stay connected, options stay set, and no file or backend is changed.
   */
  async erase(): Promise<void> {
    await erase(this.core);
    await this.clearing;
  }

  /** Before a logout: waits until every review is saved. Otherwise it rejects, and the error's `reviews` lists the others. */
  async flush(): Promise<void> {
    return reviewingOf(this.core).flush();
  }

  /** Figures for each tool, over the calls that pass `filter`. The most called comes first. */
  async stats(filter?: CallFilter): Promise<ToolStats[]> {
    return stats(this.core, filter);
  }

  private async withVerdict(record: InspectorRecord): Promise<InspectorRecord> {
    if (record.lastRunAt === null) return record;
    return (await features.verdicts()).verdictsOf(this.core).withVerdict(record);
  }

  /** @internal */
  async reviewing(): Promise<Reviewing> {
    return reviewingOf(this.core);
  }

  /** @internal */
  async sync(): Promise<Sync> {
    return syncOf(this.core);
  }
}

// On the global object, so that two copies of this version on one page share their inspectors.
const REGISTRY = sharedSymbol('inspectors');

/** The one inspector of a store. Tags with no provider above them use the store called "default". */
export function getInspector(store = 'default', options: Partial<InspectorOptions> = {}): Inspector {
  if (typeof store !== 'string' || !store) throw new TypeError('A store name must be a string that is not empty.');
  checkOptions(options);
  const inspectors = ((globalThis as Record<symbol, Map<string, Inspector>>)[REGISTRY] ??= new Map());
  const inspector: Inspector = inspectors.get(store) ?? new Inspector(store);
  inspectors.set(store, inspector);
  // Untracked, since a view may call this as it renders.
  if (Object.keys(options).length) untracked(() => inspector.use(settingsOf).change(options));
  return inspector;
}
