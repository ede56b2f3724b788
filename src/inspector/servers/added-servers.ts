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
  /** What a server with no `name` last called itself. Its records and tests go by that. */
  ownName?: string;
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
  private isRestored = false;

  constructor(private readonly core: Core) {
    // They have the user's own headers, and nothing of one user outlives a source.
    core.changes.subscribe(({ erasure }) => {
      if (erasure !== 'done' || !core.hasHadSource) return;
      const servers = serversOf(core);
      for (const server of servers.all) if (this.entries.has(server)) servers.remove(server).catch(core.report);
    });
  }

  entryOf(server: Server): AddedServer | undefined {
    return this.entries.get(server);
  }

  /** Whether the server came back after a reload without the secrets that it needs. */
  lacksSecrets(server: Server): boolean {
    return server.missingSecrets !== undefined;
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
        if (!name && typeof entry.ownName === 'string') server.name = servers.freeName(entry.ownName, server);
        this.track(server, entry);
        const lacking = [...headerNames.map((key) => `the header ${key}`), ...(isUrlCut ? ["its URL's secrets"] : [])];
        if (lacking.length)
          server.missingSecrets = `Nothing was sent: enter ${lacking.join(' and ')} again. Secrets are never saved.`;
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
    const ownName = name
      ? undefined
      : [edited, ...rivals].find((old) => old?.label === server.label && !old.target.name)?.name;
    if (ownName) server.name = ownName;
    const entry = {
      name,
      ownName,
      url: publicUrl(url),
      headerNames: Object.keys(headers),
      isUrlCut: urlSecrets(url).some(Boolean),
    };
    this.track(server, entry);
    this.write(entry, entry);
    server.start();
    return server;
  }

  remove(server: Server): Promise<void> {
    const entry = this.entries.get(server);
    if (entry) this.write(entry);
    return serversOf(this.core).remove(server);
  }

  private track(server: Server, entry: AddedServer): void {
    this.entries.set(server, entry);
    server.subscribe(({ status }) => {
      if (status !== 'connected' || entry.name || entry.ownName === server.name) return;
      entry.ownName = server.name;
      this.write(entry, entry);
    });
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

export const addedServersOf = service('addedServers', 'page', (core) => new AddedServers(core));
