import { ConnectionError } from '../../model/servers/connection-error.js';
import type { Destination } from '../../model/policy/permission.js';
import { noStandIn, pickServer } from '../../model/policy/pick-server.js';
import type { Call } from '../../model/types.js';
import type { Unsubscribe } from '../../util/emitter.js';
import type { JsonObject } from '../../util/json/json.js';
import { splitCredentials } from '../../transport/links/credentials.js';
import type { ServerRequest, ServerTarget } from '../../transport/types.js';
import { batch, tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import { policyOf } from '../policy/project-policy.js';
import { service } from '../service.js';
import { Server, type ServerPeers } from './server.js';
import { questionsOf } from './questions.js';

function checkTarget({ url, headers, transport, hosted, name }: ServerTarget): void {
  if ([url, transport, hosted].filter((way) => way !== undefined).length !== 1) {
    throw new TypeError('connect needs either a url or a transport.');
  }
  if (transport !== undefined && typeof transport !== 'function') {
    throw new TypeError('transport must be a function that returns a new transport, so that it can reconnect.');
  }
  if (name !== undefined && (typeof name !== 'string' || !name))
    throw new TypeError('name must be a string that is not empty.');
  if (url !== undefined) splitCredentials(String(url), headers ?? {});
}

/** Where a record or a test runs. Without a server, `obstacle` says why, and `choices` lists those that may be picked. */
export type Route = { server: Server; obstacle?: never; choices?: never } | NoRoute;
type NoRoute = { server?: never; obstacle: string; choices?: Server[] };

/** Every server of one inspector. */
export class Servers implements ServerPeers {
  @tracked all: Server[] = [];
  /** The user's answers to "which server?", by the unknown name that a record gave. */
  @tracked private standIns = new Map<string, Server>();
  private stopListening?: Unsubscribe;

  constructor(private readonly core: Core) {}

  /** Adds a server without connecting. It takes the place of one with the same name, or, unnamed, the same URL. */
  add(target: ServerTarget): Server {
    checkTarget(target);
    this.stopListening ??= this.core.changes.subscribe(({ erasure }) => {
      if (erasure) for (const { knownTools } of this.all) knownTools.forget();
    });
    const replaced = this.all.find((other) =>
      target.name
        ? other.name === target.name
        : target.url && !other.target.name && String(other.target.url) === String(target.url),
    );
    const server = new Server(this.core, target, this);
    batch(() => {
      if (replaced) this.remove(replaced).catch(this.core.report);
      this.all = [...this.all, server];
    });
    return server;
  }

  remove(server: Server): Promise<void> {
    this.all = this.all.filter((other) => other !== server);
    return server.disconnect();
  }

  /** Every server, or just the one that a tag is limited to. */
  within(scope: string | undefined): Server[] {
    return scope ? this.all.filter(({ name }) => name === scope) : this.all;
  }

  /** A name may be left out when there is only one server, or only one with the tool. */
  find(name: string | undefined, toolName?: string): Server | undefined {
    if (name) return this.all.find((server) => server.name === name);
    if (this.all.length === 1) return this.all[0];
    const offering = this.all.filter(({ tools }) => tools.value.items.some((tool) => tool.name === toolName));
    return offering.length === 1 ? offering[0] : undefined;
  }

  require(name: string | undefined, toolName?: string): Server {
    const server = this.find(name, toolName);
    if (server) return server;
    if (!this.all.length) throw new ConnectionError('no-servers', 'No server is configured. Connect one first.');
    const names = this.all.map((other) => `"${other.name}"`).join(', ');
    throw new Error(name ? `No server is called "${name}". There is: ${names}.` : `Say which server: ${names}.`);
  }

  /** The server that a record or a test names or, if there is none, those that list its tools. */
  candidates(name: string | undefined, toolNames: string[]): Server[] {
    const named = this.find(name);
    if (named) return [named];
    // A server that has not reported its name yet may be the named one.
    if (name && this.all.some(({ target, value }) => !target.name && !value.info)) return [];
    return this.all.filter(({ tools }) =>
      toolNames.every((toolName) => tools.value.items.some((tool) => tool.name === toolName)),
    );
  }

  /** What `pickServer` says, with the user's own choice where it leaves one. */
  route(name: string | undefined, toolNames: string[]): Route {
    const { all } = this;
    const named = this.find(name);
    if (named) return { server: named };
    const candidates = this.candidates(name, toolNames);
    const failed = all.find(({ value }) => value.isDown || (value.status === 'connecting' && !value.info));
    const pool = {
      servers: candidates,
      destinationOf: ({ destination }: Server): Destination => destination,
      chosen: all.length === 1 ? all.find(({ target }) => target.hosted?.isChosen) : undefined,
      hasFailed: failed !== undefined,
      hasIdle: all.some(({ tools }) => tools.value.fetchedAt === undefined),
    };
    const picked = pickServer({ name, toolNames, isStored: true }, pool, policyOf(this.core).current);
    if (!picked.refusal) return picked;
    const { refusal, having, writing } = picked;
    if (refusal === 'absent') return { obstacle: `Connect ${name || 'its server'} first.` };
    if (refusal === 'writes') return { obstacle: noStandIn(name ?? '', having[0]?.name ?? '', writing) };
    if (name && failed)
      return { obstacle: `There is no server "${name}". No other stands in for it while "${failed.name}" is not up.` };
    const server = having.find((one) => one === this.standIns.get(name ?? ''));
    return server ? { server } : { obstacle: 'Choose its server first.', choices: having };
  }

  /** The server that repeats a call, if there is one. */
  forCall({ server, toolName }: Pick<Call, 'server' | 'toolName'>): Server | undefined {
    return this.route(server, [toolName]).server;
  }

  /** The server in whose editor a call's arguments belong. Nothing is sent, so any that has the tool will do. */
  forEditing(call: Pick<Call, 'server' | 'toolName'>): Server {
    const [only, other] = this.candidates(call.server, [call.toolName]);
    return (other ? undefined : only) ?? this.requireRoute(call.server, [call.toolName]);
  }

  requireRoute(name: string | undefined, toolNames: string[]): Server {
    const { server, obstacle, choices } = this.route(name, toolNames);
    if (server) return server;
    if (choices || !this.candidates(name, toolNames).length) return this.require(name);
    throw new Error(obstacle);
  }

  /** Until the page closes, `server` runs what names the unknown `name`. */
  standIn(name: string, server: Server): void {
    this.standIns = new Map(this.standIns).set(name, server);
  }

  count(): number {
    return this.all.length;
  }

  freeName(wanted: string, asker: Server): string {
    let name = wanted;
    for (let n = 2; this.all.some((other) => other !== asker && other.name === name); n++) name = `${wanted} (${n})`;
    return name;
  }

  ask(server: Server, request: ServerRequest): Promise<JsonObject> {
    return questionsOf(this.core).ask(server.name, request);
  }
}

export const serversOf = service('servers', 'page', (core) => new Servers(core));
