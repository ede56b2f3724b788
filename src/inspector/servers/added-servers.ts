import { isObject, jsonInText } from '../../util/json/json.js';
import { publicUrl, urlSecrets } from '../../model/servers/redact.js';
import type { Core } from '../core.js';
import { service } from '../service.js';
import { workbenchOf } from '../workbench/workbench.js';
import type { Server } from './server.js';
import { serversOf } from './servers.js';

/** What is remembered of a server that the user added. It holds no secret. */
export interface AddedServer {
  name?: string;
  /** Without credentials or query. */
  url: string;
  headerNames: string[];
  /** The URL had credentials or a query. */
  isUrlCut: boolean;
}

const KEY = 'servers';
const idOf = ({ name, url }: AddedServer): string => name ?? url;

function isAddedServer(value: unknown): value is AddedServer {
  return isObject(value) && typeof value.url === 'string' && Array.isArray(value.headerNames);
}

/** The servers that the user added by URL, remembered per store. */
class AddedServers {
  private readonly entries = new WeakMap<Server, AddedServer>();
  private readonly incomplete = new WeakSet<Server>();
  private isRestored = false;

  constructor(private readonly core: Core) {}

  entryOf(server: Server): AddedServer | undefined {
    return this.entries.get(server);
  }

  /** Whether the server came back after a reload without the secrets that it needs. */
  lacksSecrets(server: Server): boolean {
    return this.incomplete.has(server) && !server.live;
  }

  /** Brings back the servers of earlier visits, once. The page's own servers keep their names. */
  restore(): void {
    if (this.isRestored) return;
    this.isRestored = true;
    const { core } = this;
    const servers = serversOf(core);
    for (const entry of this.read()) {
      const { name, url, headerNames, isUrlCut } = entry;
      if (servers.all.some((other) => (name ? other.name === name : other.label === url))) continue;
      try {
        const server = servers.add({ name, url });
        this.entries.set(server, entry);
        if (headerNames.length || isUrlCut) this.incomplete.add(server);
        else server.start();
      } catch (error) {
        this.write(entry);
        core.report(error);
      }
    }
  }

  /** Adds a server and connects, in place of `edited`. Throws if the name, the URL or a header cannot be used. */
  add(target: { name?: string; url: string; headers: Record<string, string> }, edited?: Server): Server {
    const { core } = this;
    const servers = serversOf(core);
    const { name, url, headers } = target;
    const rivals = servers.all.filter((other) =>
      name ? other.name === name : !other.target.name && URL.canParse(url) && other.label === publicUrl(url),
    );
    const taken = rivals.find((other) => other !== edited && !this.lacksSecrets(other));
    if (taken) throw new Error(`"${taken.name}" is already in the list. Give this server another name.`);
    const server = servers.add(target);
    for (const old of new Set([edited, ...rivals])) if (old) this.remove(old).catch(core.report);
    const entry = {
      name,
      url: publicUrl(url),
      headerNames: Object.keys(headers),
      isUrlCut: urlSecrets(url).some(Boolean),
    };
    this.entries.set(server, entry);
    this.write(entry, entry);
    server.start();
    return server;
  }

  remove(server: Server): Promise<void> {
    const entry = this.entries.get(server);
    if (entry) this.write(entry);
    return serversOf(this.core).remove(server);
  }

  private read(): AddedServer[] {
    const saved = jsonInText(workbenchOf(this.core).saved.get(KEY) ?? '');
    return Array.isArray(saved) ? saved.filter(isAddedServer) : [];
  }

  /** Reads afresh, since another tab may have added a server. */
  private write(removed: AddedServer, ...added: AddedServer[]): void {
    const kept = this.read().filter((entry) => idOf(entry) !== idOf(removed));
    workbenchOf(this.core).saved.set(KEY, JSON.stringify([...kept, ...added]));
  }
}

export const addedServersOf = service('addedServers', (core) => new AddedServers(core));
