import { Emitter } from '../../util/emitter.js';
import { messageOf } from '../../util/errors.js';
import { ConnectionError, type ConnectionFault } from '../../model/servers/connection-error.js';
import { canBeScratch, type Destination } from '../../model/policy/permission.js';
import { PRODUCT } from '../../model/product.js';
import { stateLost } from '../../model/servers/locks.js';
import { publicUrl } from '../../model/servers/redact.js';
import type { Tool } from '../../model/types.js';
import type { JsonObject } from '../../util/json/json.js';
import { LiveSession } from '../../store/live-session.js';
import { Catalogue, type RefreshReason } from '../../transport/connection/catalogue.js';
import type { Connection } from '../../transport/connection/connection.js';
import {
  type Listing,
  type ListKind,
  type ServerInfo,
  type ServerRequest,
  type ServerTarget,
  type Traffic,
} from '../../transport/types.js';
import { batch, Signal, tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { KnownTools } from './known-tools.js';
import { ReplyLog } from './reply-log.js';
import { CallTraffic } from '../log/call-traffic.js';
import { type LogEntry, logOf } from '../log/message-log.js';
import { judgeInPage } from '../calls/judge-in-page.js';
import { features } from '../../features.js';

export type { ListKind };

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
const MAX_RETRIES = 8;
/** A connection that lasted this long was no crash loop, so the backoff starts again. */
const STABLE_MS = 10_000;
const SILENT_MS = 3000;
const HEARTBEAT_MS = 10_000;

export interface ServerFault {
  kind: ConnectionFault;
  message: string;
  at: number;
  /** The id of its entry in the log. */
  logId: string;
  /** The list that failed, on a connection that is otherwise fine. */
  list?: ListKind;
}

export interface ServerState {
  status: 'disconnected' | 'connecting' | 'connected' | 'failed';
  info?: ServerInfo;
  /** The last fault. It stays after a successful reconnection, for the record. */
  fault?: ServerFault;
  /** The connection failed and has not come back, though a retry may be under way. */
  isDown?: boolean;
  /** How many requests wait for the user to sign in. */
  signIns?: number;
  /** It was stopped for another process that needed its lock. */
  hasYielded?: boolean;
  /** When the next attempt is due, if one is. */
  retryAt?: number;
}

/** A connection, and the session that its calls belong to. */
export interface LiveConnection {
  connection: Connection;
  session: LiveSession;
  /** When connecting began. A stdio server's process is no older. */
  openedAt: number;
  /** The calls that it has had whose tools are not declared read-only, each once. */
  unsafeCalls: Map<string, { tool: string; input?: JsonObject }>;
}

/** What a server needs from the pool that holds it. */
export interface ServerPeers {
  count(): number;
  freeName(wanted: string, asker: Server): string;
  ask(server: Server, request: ServerRequest): Promise<JsonObject>;
}

/** One server over time: its connection, its retries and its lists. */
export class Server extends Signal<ServerState> {
  @tracked override name: string;

  readonly tools: Catalogue<Tool>;
  readonly knownTools: KnownTools;
  readonly prompts: Catalogue<JsonObject>;
  readonly resources: Catalogue<JsonObject>;
  readonly resourceTemplates: Catalogue<JsonObject>;
  readonly replies = new ReplyLog();
  readonly notifications = new Emitter<{ method: string; params: JsonObject }>();
  readonly callTraffic = new CallTraffic();
  @tracked live?: LiveConnection;
  /** See `Destination.sharesData`. */
  @tracked sharesData = false;
  /** The connection whose ping is overdue. Any message from it ends that. */
  @tracked private silent?: LiveConnection;
  /** Set if it cannot connect, because it was restored after a reload without its secrets. */
  missingSecrets?: string;
  private attempt?: { result: Promise<LiveConnection>; abort: AbortController };
  private closing?: Promise<void>;
  private retries = 0;
  private retryTimer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly core: Core,
    public target: ServerTarget,
    private readonly peers: ServerPeers,
  ) {
    super({ status: 'disconnected' });

    this.name = target.name ?? this.label;
    this.knownTools = new KnownTools(core, target);
    this.tools = this.catalogue('tools');
    let listed = this.tools.peek().items;
    this.tools.subscribe(
      ({ items }) => void (items !== listed && this.knownTools.setListed(this.name, (listed = items))),
    );
    this.prompts = this.catalogue('prompts');
    this.resources = this.catalogue('resources');
    this.resourceTemplates = this.catalogue('resourceTemplates');
  }

  /** The address or command, without secrets. */
  get label(): string {
    const { hosted, url } = this.target;
    return hosted?.label ?? (url === undefined ? 'host transport' : publicUrl(String(url)));
  }

  /** Whether connecting again starts a new process. */
  get isRestartable(): boolean {
    return this.target.hosted?.kind === 'stdio';
  }

  get isSilent(): boolean {
    return this.silent !== undefined && this.silent === this.live;
  }

  /** As the policy sees it. */
  get destination(): Destination {
    const { name, target, tools, sharesData } = this;
    return {
      name,
      tools: tools.value.items,
      canBeScratch: canBeScratch(target.hosted, name),
      usesRunFolder: target.hosted?.usesRunFolder,
      sharesData,
    };
  }

  /** Its tools for a list on screen: until it has given them, those of the last visit. */
  get shownTools(): Tool[] {
    return this.knownTools.stored?.tools ?? this.tools.value.items;
  }

  /** The connection, made now if there is none. */
  ready(): Promise<LiveConnection> {
    if (this.live) return Promise.resolve(this.live);
    return this.attempt?.result ?? this.begin();
  }

  /** How long a round trip takes. */
  async ping(live: LiveConnection): Promise<number> {
    const overdue = setTimeout(() => (this.silent = live), SILENT_MS);
    const time = await live.connection.ping().finally(() => clearTimeout(overdue));
    this.silent = undefined;
    return time;
  }

  /** Puts one of its questions to the user. */
  ask(request: ServerRequest): Promise<JsonObject> {
    return this.replies.ask(request, () => this.peers.ask(this, request));
  }

  /** Connects without waiting. A failure shows in the state. */
  start(): void {
    void Promise.allSettled([this.ready()]);
  }

  /** Connects afresh, which restarts a stdio server. A failure shows in the state. */
  reconnect(): void {
    this.retries = 0;
    void this.disconnect();
    this.start();
  }

  /** Speaks only this revision until the page closes, in reruns and tests too. */
  pin(protocol: string | undefined): void {
    this.target = { ...this.target, protocol };
    this.reconnect();
  }

  disconnect(): Promise<void> {
    const { live } = this;
    clearTimeout(this.retryTimer);
    this.attempt?.abort.abort();
    this.attempt = this.live = undefined;
    if (live)
      this.closing = live.connection
        .close()
        .finally(() => live.session.end())
        .catch(this.core.report);
    this.update({ status: 'disconnected', isDown: false, signIns: 0 });
    return Promise.resolve(this.closing);
  }

  /** Refreshes a list for a view. A failure shows in the list's state and in the server's last fault. */
  async refresh(kind: ListKind, reason: RefreshReason): Promise<void> {
    try {
      await this[kind].get(reason);
    } catch (error) {
      if (this.live) this.update({ status: 'connected', fault: { ...this.logFault(error), list: kind } });
    }
  }

  private begin(): Promise<LiveConnection> {
    const abort = new AbortController();
    clearTimeout(this.retryTimer);
    // The old process must be gone first: it may hold a port or a lock that the new one needs.
    const result = Promise.resolve(this.closing)
      .then(() => this.open(abort.signal))
      .catch((error: unknown) => {
        if (!abort.signal.aborted) this.fail(error);
        throw error;
      });
    this.attempt = { result, abort };
    this.update({ status: 'connecting' });
    if (!this.missingSecrets) this.knownTools.loadCached(({ name }) => this.useCachedName(name));
    return result;
  }

  /** Until the server reports its name it uses the cached one, under which the user's selection and drafts are saved. */
  private useCachedName(name: string): void {
    if (!this.target.name && !this.value.info) this.name = this.peers.freeName(name, this);
  }

  private async open(signal: AbortSignal): Promise<LiveConnection> {
    if (this.missingSecrets) throw new ConnectionError('handshake-failed', this.missingSecrets, false);
    const [{ Connection }] = await Promise.all([features.client(), this.target.hosted?.reread?.()]);
    const openedAt = Date.now();
    let connectedAt = 0;
    const connection: Connection = await Connection.open(this.target, {
      signal,
      onSignIns: (signIns) => (this.value = { ...this.value, signIns }),
      heartbeatMs: HEARTBEAT_MS,
      onTraffic: (traffic) => {
        if (traffic.kind === 'received') this.silent = undefined;
        this.log(traffic);
      },
      onNotification: (method, params) => this.notified(method, params),
      onRequest: (request) => this.ask(request),
      judgeOutput: judgeInPage,
      onWanted: () => {
        this.sharesData = true;
        this.log({ kind: 'note', text: stateLost(this.name) });
        void this.disconnect();
        this.update({ status: 'disconnected', hasYielded: true });
      },
      onLost: (reason) => {
        if (Date.now() - connectedAt > STABLE_MS) this.retries = 0;
        this.fail(new ConnectionError('unreachable', reason));
      },
    });
    if (signal.aborted) await connection.close();
    signal.throwIfAborted();
    connectedAt = Date.now();
    const { info } = connection;
    this.name = this.target.name ?? this.peers.freeName(info.name || this.label, this);
    const session = new LiveSession(
      this.core.recorder,
      { server: this.name, clientName: PRODUCT.name },
      this.core.report,
    );
    const live = { connection, session, openedAt, unsafeCalls: new Map() };
    // In one step, so that a view's own refresh finds these under way.
    batch(() => {
      this.live = live;
      this.attempt = undefined;
      this.update({ status: 'connected', info, isDown: false });
      void this.refresh('tools', 'connected');
      for (const kind of ['prompts', 'resources', 'resourceTemplates'] as const) {
        if (this[kind].isWanted) void this.refresh(kind, 'connected');
      }
    });
    return live;
  }

  private fail(error: unknown): void {
    void this.live?.session.end();
    this.attempt = this.live = undefined;
    const willRetry = error instanceof ConnectionError && error.transient && this.retries < MAX_RETRIES;
    const wait = Math.min(FIRST_RETRY_MS * 2 ** this.retries, LONGEST_RETRY_MS);
    this.update({
      status: 'failed',
      isDown: true,
      signIns: 0,
      fault: this.logFault(error),
      retryAt: willRetry ? Date.now() + wait : undefined,
    });
    if (!willRetry) return;
    this.retries++;
    this.retryTimer = setTimeout(() => this.start(), wait);
  }

  private log(traffic: Traffic): LogEntry {
    const { name: server, live } = this;
    const origin = { server, sessionId: live?.session.id, callId: this.callTraffic.callIdOf(traffic) };
    return logOf(this.core).add(origin, traffic, (text) => live?.connection.redact(text) ?? text);
  }

  private logFault(error: unknown): ServerFault {
    const message = messageOf(error);
    const { id } = this.log({ kind: 'error', text: message });
    return { kind: error instanceof ConnectionError ? error.kind : 'unreachable', message, at: Date.now(), logId: id };
  }

  private notified(method: string, params: JsonObject): void {
    for (const kind of ['tools', 'prompts', 'resources', 'resourceTemplates'] as const) {
      const isChanged = method === `notifications/${kind.replace('Template', '')}/list_changed`;
      if (isChanged && this.live && this[kind].isWanted) void this.refresh(kind, 'list-changed');
    }
    this.notifications.emit({ method, params });
  }

  private catalogue<T>(kind: ListKind): Catalogue<T> {
    const list = async (): Promise<Listing<T>> => {
      const { live } = this;
      if (!live) throw new ConnectionError('unreachable', `"${this.name}" is not connected.`, false);
      const listing = await live.connection.list<T>(kind);
      if (kind === 'tools') live.session.setToolList(listing.items as Tool[], (text) => live.connection.redact(text));
      return listing;
    };
    return new Catalogue(
      list,
      () => this.core.options,
      (refreshed) => {
        if (kind !== 'tools' && kind !== 'prompts') return;
        const origin = { sessionId: this.live?.session.id, server: this.name, serverCount: this.peers.count() };
        this.core.telemetry.emit({ type: `${kind}-refresh`, ...origin, ...refreshed });
      },
    );
  }

  private update(state: Pick<ServerState, 'status'> & Partial<ServerState>): void {
    this.value = { ...this.value, retryAt: undefined, hasYielded: false, ...state };
  }
}
