import { isDeepStrictEqual } from 'node:util';
import { coalesce } from '../../util/coalesce.js';
import { messageOf } from '../../util/errors.js';
import type { HostedServer } from '../../transport/links/channel.js';
import type { HostMessage, PageMessage } from '../../transport/links/webview-messages.js';
import { answerFileRequest } from '../file-requests.js';
import type { NodeFiles } from '../node-files.js';
import type { SignInHost } from '../oauth/sign-in.js';
import { inProject, type ServerConfig } from '../servers/server-config.js';
import { SourceHost } from '../watch/source-host.js';
import { Channels } from './channels.js';

const UNTRUSTED =
  'No server starts in Restricted Mode. To use this folder\'s servers, run "Workspaces: Manage Workspace Trust".';

export interface PageHostOptions {
  files: NodeFiles;
  signIn: SignInHost;
  watch?: boolean;
  isTrusted(): boolean;
  readServers(): Promise<ServerConfig[]>;
  post(message: HostMessage): void;
}

/** Lends one page a folder's servers and the inspector's files in it. The page names a server, never a command. */
export class PageHost {
  private readonly channels = new Channels((id, frame) => this.options.post({ type: 'frame', id, frame }));
  private sources?: SourceHost;
  /** What the page was last told. Undefined until it has been told. */
  private listed?: { isTrusted: boolean; configs: ServerConfig[] };
  private hasPage = false;
  private unwatch?: () => void;

  constructor(private readonly options: PageHostOptions) {}

  async receive(message: PageMessage): Promise<void> {
    const { channels, options } = this;
    if (message.type === 'hello') await this.greet();
    else if (message.type === 'open') channels.open(message.id, () => this.find(message.server));
    else if (message.type === 'frame') channels.send(message.id, message.frame);
    else if (message.type === 'close') await this.answer(message.id, channels.close(message.id));
    else if (message.type === 'source-age') await this.answer(message.id, this.ageOf(message.server));
    else if (message.type === 'file')
      await this.answer(message.id, answerFileRequest(options.files, message.request, this.listed?.configs ?? []));
  }

  /** Reads the servers again. The page reconnects when it is told, so it is told only of a change. */
  readonly refresh = coalesce(async () => {
    if (!this.hasPage) return;
    const { options } = this;
    const isTrusted = options.isTrusted();
    // An untrusted config is not even read: it can prompt for secrets, and name any file as its `envFile`.
    const configs = isTrusted ? inProject(await options.readServers(), options.files.root) : [];
    if (!this.hasPage || isDeepStrictEqual(this.listed, { isTrusted, configs })) return;
    const earlier = this.sources;
    const sources = new SourceHost(options.files.root, configs, { all: options.watch, signIn: options.signIn });
    const servers = sources.launched.map((server) => ({ ...server, name: server.name ?? '' }));
    this.sources = sources;
    this.listed = { isTrusted, configs };
    options.post({ type: 'servers', servers, notice: isTrusted ? undefined : UNTRUSTED });
    sources.listen((news) => options.post({ type: 'saves', news }));
    await earlier?.close();
  });

  async close(): Promise<void> {
    this.hasPage = false;
    this.unwatch?.();
    this.unwatch = undefined;
    await Promise.all([this.channels.closeAll(), this.sources?.close()]);
  }

  /** A second greeting means that the page was loaded afresh, and has forgotten its servers. */
  private async greet(): Promise<void> {
    const { files, post } = this.options;
    this.hasPage = true;
    await this.channels.closeAll();
    this.listed = undefined;
    if (!this.hasPage) return;
    post({ type: 'project', project: files.describe() });
    const earlier = this.unwatch;
    this.unwatch = files.watch((news) => post({ type: 'files', news }));
    earlier?.();
    await this.refresh();
    await files.removeLeftovers();
  }

  private find(name: string): HostedServer {
    if (!this.options.isTrusted()) throw new Error(UNTRUSTED);
    const server = this.sources?.hosted[this.sources.launched.findIndex((it) => (it.name ?? '') === name)];
    if (!server) throw new Error(`This folder has no server called "${name}".`);
    return server;
  }

  private async ageOf(index: number): Promise<number | undefined> {
    return this.sources?.ageOf(index);
  }

  private async answer(id: string, work: Promise<unknown>): Promise<void> {
    const outcome = await work.then(
      (value) => ({ value }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    this.options.post({ type: 'done', id, ...outcome });
  }
}
