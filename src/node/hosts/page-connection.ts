import type { HostApi, HostMessage, PageMessage } from '../../host/protocol.js';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import type { Channel, HostFrame } from '../../transport/links/channel.js';
import { messageOf } from '../../util/errors.js';
import { anArray, aString, expect } from '../../util/json/fields.js';
import type { NodeFiles } from '../node-files.js';
import { projectSecrets } from '../secrets/project-secrets.js';
import type { SaveSubscription, WatchedServer, WatchedServers } from '../watch/watched-servers.js';
import { fileApi, type Unchecked } from './file-api.js';
import { openPaced } from './paced-channel.js';

export interface ServerList {
  servers: WatchedServers;
  /** Why there are none. */
  notice?: string;
}

/** One page's requests, channels and subscriptions. The page names a server, never a command or a URL. */
export class PageConnection {
  private readonly api: Unchecked<HostApi>;
  /** By the ids that the page gave them. */
  private readonly channels = new Map<string, Channel>();
  private readonly unwatchFiles: () => void;
  private list?: ServerList;
  private saves?: SaveSubscription;
  private closing?: Promise<unknown>;

  constructor(
    files: NodeFiles,
    private readonly post: (message: HostMessage) => void,
  ) {
    const secrets = (): SecretsHost =>
      projectSecrets(
        files.root,
        this.servers.map(({ config }) => config),
      );
    this.api = {
      ...fileApi(files),
      findSecrets: (texts) => secrets().find(expect(texts, anArray, 'texts').map((it) => expect(it, aString, 'texts'))),
      testVariables: () => secrets().variables(),
      sourceAge: async (server) => this.find(server).sourceAge(),
      closeChannel: (id) => this.closeChannel(String(id)),
    };
    this.unwatchFiles = files.watch((news) => post({ type: 'files', news }));
  }

  private get servers(): WatchedServer[] {
    return this.list?.servers.all ?? [];
  }

  setServers(list: ServerList): void {
    if (this.closing) return;
    this.list = list;
    this.post({ type: 'servers', servers: this.servers.map((server) => server.description), notice: list.notice });
    this.saves = list.servers.subscribe((event) => this.post({ type: 'saves', event }));
  }

  /** Throws if the message is malformed. */
  receive(message: PageMessage): void {
    if (this.closing) return;
    if (message.type === 'request') void this.answer(message.id, message.method, message.args);
    else if (message.type === 'open') this.openChannel(message.id, message.server);
    else if (message.type === 'frame') this.channels.get(message.id)?.send(message.frame);
    else if (message.type === 'focus') this.saves?.lead();
    else throw new TypeError('The message has no known type.');
  }

  /** Resolves once the page's servers have stopped. */
  async close(): Promise<void> {
    if (!this.closing) {
      this.unwatchFiles();
      this.saves?.stop();
      this.closing = Promise.all([...this.channels.keys()].map((id) => this.closeChannel(id)));
    }
    await this.closing;
  }

  private async answer(id: string, method: keyof HostApi, args: unknown[]): Promise<void> {
    try {
      if (!Object.hasOwn(this.api, method)) throw new TypeError(`The host has no method "${method}".`);
      this.post({ type: 'reply', id, value: await this.api[method](...args) });
    } catch (error) {
      this.post({ type: 'reply', id, error: messageOf(error) });
    }
  }

  private find(name: unknown): WatchedServer {
    const server = this.servers.findLast(({ config }) => (config.name ?? '') === name);
    if (!server) throw new Error(this.list?.notice ?? `This project has no server called "${String(name)}".`);
    return server;
  }

  private openChannel(id: string, server: string): void {
    if (this.channels.has(id)) return;
    const onFrame = (frame: HostFrame): void => {
      this.post({ type: 'frame', id, frame });
      // An HTTP channel that gave up may still have requests open.
      if (frame.type === 'closed') void this.closeChannel(id);
    };
    try {
      this.channels.set(id, openPaced(this.find(server).open, onFrame));
    } catch (error) {
      onFrame({ type: 'closed', reason: messageOf(error), unreachable: true, permanent: true });
    }
  }

  private async closeChannel(id: string): Promise<void> {
    await this.channels.get(id)?.close();
    this.channels.delete(id);
  }
}
