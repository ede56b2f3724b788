import type { HostApi, HostMessage, PageMessage, SaveEvent } from '../../host/protocol.js';
import { aProjectPath } from '../../model/policy/policy.js';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import { messageOf } from '../../util/errors.js';
import { aBoolean, anArray, aString, expect, Fields } from '../../util/json/fields.js';
import { ProjectWatcher } from '../files/project-watcher.js';
import type { NodeFiles } from '../node-files.js';
import { projectSecrets } from '../secrets/project-secrets.js';
import type { ServerConfig } from '../servers/server-config.js';
import { type HostingOptions, type WatchedServer, WatchedServers } from '../watch/watched-servers.js';
import { fileApi, type Unchecked } from './file-api.js';
import { PageChannels } from './page-channels.js';
import { listFixture } from '../policy/fixture.js';
import { entryText } from '../configs/entry-text.js';
import { Activity } from '../watch/activity.js';

type Post = (message: HostMessage) => void;

export interface PageConnection {
  /** Throws if the message is malformed. */
  receive(message: PageMessage): void;
  /** The page is gone. Stops its servers, once their calls have finished. */
  close(): void;
}

async function call(api: Unchecked<HostApi>, method: keyof HostApi, args: unknown[]): Promise<unknown> {
  if (!Object.hasOwn(api, method)) throw new TypeError(`The host has no method "${method}".`);
  return api[method](...args);
}

/**
 * The Node side of the host protocol: it gives pages a project's servers and files, whatever carries the messages.
 * A page names a server, never a command or a URL.
 */
export class ProjectHost {
  readonly activity = new Activity();
  /** The last one leads. */
  private readonly pages = new Set<Post>();
  /** Of every page whose servers may still run. */
  private readonly channels = new Set<PageChannels>();
  /** The messages that a page which connects later needs too: the latest of each type. */
  private readonly state = new Map<HostMessage['type'], HostMessage>();
  private servers?: WatchedServers;
  private notice?: string;
  private fileWatcher?: ProjectWatcher;

  constructor(
    private readonly files: NodeFiles,
    private readonly options: HostingOptions,
  ) {
    // Read once: if the folder is moved or replaced later, a page that reloads must still get the same store.
    this.broadcast({ type: 'project', project: files.describe() });
  }

  connect(post: Post): PageConnection {
    const { pages, files } = this;
    const channels = new PageChannels(post);
    const api = this.apiFor(channels);
    pages.add(post);
    this.channels.add(channels);
    for (const message of this.state.values()) post(message);
    this.fileWatcher ??= new ProjectWatcher(files, (news) => this.broadcast({ type: 'files', news }, !news.paths));
    return {
      receive: (message) => {
        if (!pages.has(post)) return;
        if (message.type === 'frame') channels.send(message.id, message.frame);
        else if (message.type === 'open') {
          const fixture = message.fixture === undefined ? undefined : expect(message.fixture, aProjectPath, 'fixture');
          channels.open(message.id, (onFrame) => this.find(message.server).open(onFrame, fixture));
        } else if (message.type === 'focus') void (pages.delete(post) && pages.add(post));
        else if (message.type === 'request') {
          call(api, message.method, message.args).then(
            (value) => post({ type: 'reply', id: message.id, value }),
            (error: unknown) => post({ type: 'reply', id: message.id, error: messageOf(error) }),
          );
        } else throw new TypeError('The message has no known type.');
      },
      close: () => {
        void channels.closeAll().finally(() => this.channels.delete(channels));
        if (pages.delete(post) && !pages.size) this.stopWatchingFiles();
      },
    };
  }

  /** Replaces the servers, and every page reconnects. `notice` says why there are none. */
  setServers(configs: ServerConfig[], notice?: string): WatchedServers {
    void this.servers?.close();
    this.servers = new WatchedServers(
      this.files.root,
      configs,
      this.options,
      (event) => this.emitSave(event),
      this.activity,
    );
    this.notice = notice;
    this.state.delete('saves');
    this.broadcast({ type: 'servers', servers: this.servers.all.map(({ description }) => description), notice });
    return this.servers;
  }

  /** Resolves once every server has stopped. */
  async close(): Promise<void> {
    this.pages.clear();
    this.stopWatchingFiles();
    await Promise.all([...[...this.channels].map((channels) => channels.closeAll()), this.servers?.close()]);
  }

  private apiFor(channels: PageChannels): Unchecked<HostApi> {
    const secrets = (): SecretsHost =>
      projectSecrets(this.files.root, this.servers?.all.map(({ config }) => config) ?? []);
    return {
      ...fileApi(this.files),
      findSecrets: (texts) => secrets().find(expect(texts, anArray, 'texts').map((it) => expect(it, aString, 'texts'))),
      testVariables: () => secrets().variables(),
      sourceAge: (server) => this.find(server).sourceAge(),
      takeTurn: async (server, contention) => {
        const fields = new Fields(contention, 'contention');
        const [message, runDir] = [fields.required('message', aString), fields.optional('runDir', aString)];
        const mayEvict = fields.required('mayEvict', aBoolean);
        return (await this.find(server).takeTurn?.({ message, runDir, mayEvict })) ?? 'unrelated';
      },
      reread: (server) => this.reread(this.find(server)),
      listFixture: async (server) => listFixture(this.find(server).config),
      recallOlder: async (server) => this.find(server).olderServer?.recall(),
      keepOlder: async (server, mark) => this.find(server).olderServer?.keep(expect(mark, aString, 'mark')),
      closeChannel: (id) => channels.close(String(id)),
    };
  }

  private async reread(old: WatchedServer): Promise<void> {
    const { name, fault, kept } = old.config;
    const isEdited = kept?.entries.some(([file, text]) => entryText(file, name) !== text);
    if (!this.options.readServers || !(isEdited || fault)) return;
    const configs = await this.options.readServers();
    const config = configs.find((it) => it.name === name);
    const { servers } = this;
    const index = servers?.all.indexOf(old) ?? -1;
    if (!servers || index < 0) return;
    // A file that could not be read at all stood for servers whose names were not known.
    if (!config && fault) return void this.setServers(configs);
    if (!config) throw new Error(configs.find((it) => it.fault)?.fault ?? `The configs no longer have "${name}".`);
    this.broadcast({ type: 'server', index, server: servers.replace(index, config).description }, false);
    this.state.set('servers', { type: 'servers', servers: servers.all.map(({ description }) => description) });
  }

  private find(name: unknown): WatchedServer {
    const server = this.servers?.all.findLast(({ config }) => (config.name ?? '') === name);
    if (!server) throw new Error(this.notice ?? `This project has no server called "${String(name)}".`);
    return server;
  }

  private broadcast(message: HostMessage, isState = true): void {
    if (isState) this.state.set(message.type, message);
    for (const post of this.pages) post(message);
  }

  private emitSave(event: SaveEvent): void {
    if (event.type !== 'saved') return this.broadcast({ type: 'saves', event }, event.type === 'stopped');
    const leader = [...this.pages].at(-1);
    for (const post of this.pages) post({ type: 'saves', event: { ...event, leads: post === leader } });
  }

  private stopWatchingFiles(): void {
    this.fileWatcher?.stop();
    this.fileWatcher = undefined;
    this.state.delete('files');
  }
}
