import { ConnectionError } from '../../model/servers/connection-error.js';
import { mayBeDestructive } from '../../model/definitions/hints.js';
import type { Call } from '../../model/types.js';
import type { Unsubscribe } from '../../util/emitter.js';
import type { JsonObject } from '../../util/json/json.js';
import { splitCredentials } from '../../transport/links/credentials.js';
import type { ServerRequest, ServerTarget } from '../../transport/types.js';
import { batch, tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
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
    this.stopListening ??= this.core.store.subscribe(({ erasure }) => {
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

  /** Where a record or a test can run: on the server that it names or, if there is none, on those that list its tools. */
  candidates(name: string | undefined, toolNames: string[]): Server[] {
    const named = this.find(name);
    if (named) return [named];
    // One that has yet to say its name may turn out to be the one.
    if (name && this.all.some(({ target, value }) => !target.name && !value.info)) return [];
    const having = this.all.filter(({ tools }) =>
      toolNames.every((toolName) => tools.value.items.some((tool) => tool.name === toolName)),
    );
    const chosen = having.find((server) => server === this.standIns.get(name ?? ''));
    return chosen ? [chosen] : having;
  }

  /** The server that repeats a call, if there is just one that can. */
  forCall({ server, toolName }: Pick<Call, 'server' | 'toolName'>): Server | undefined {
    const [only, other] = this.candidates(server, [toolName]);
    return other ? undefined : only;
  }

  requireForCall(call: Pick<Call, 'server' | 'toolName'>): Server {
    return this.forCall(call) ?? this.require(call.server, call.toolName);
  }

  /** Until the page closes, `server` runs what names the unknown `name`. */
  standIn(name: string, server: Server): void {
    this.standIns = new Map(this.standIns).set(name, server);
  }

  /** Whether repeating a call may destroy something, by the hints that its tool had then or has now. */
  isRisky({ server, toolName, annotations }: Call): boolean {
    const now = this.forCall({ server, toolName })?.tools.value.items.find(({ name }) => name === toolName);
    return now
      ? mayBeDestructive(now.annotations) || annotations?.destructiveHint === true
      : mayBeDestructive(annotations);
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

export const serversOf = service('servers', (core) => new Servers(core));
