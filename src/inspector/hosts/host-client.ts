import { withAcks } from '../../host/pacing.js';
import type { CallHost, HostMessage, PageMessage, ProjectDescription, SaveEvent } from '../../host/protocol.js';
import type { ServerDescription } from '../../model/servers/server-description.js';
import type { FileNews, ProjectFiles } from '../../project/project-files.js';
import type { HostedServer, HostFrame, OpenChannel } from '../../transport/links/channel.js';
import { Emitter } from '../../util/emitter.js';
import { newId } from '../../util/ids.js';
import type { Inspector } from '../inspector.js';
import { hasCalls, until } from '../servers/restart.js';
import { serversOf } from '../servers/servers.js';
import { OtherProjectError, syncOf } from '../sync/sync.js';
import { watchingOf } from '../watch/watching.js';
import { remoteFiles } from './remote-files.js';

/** The page's side of the host protocol: it gives an inspector the host's servers and folder. */
export class HostClient {
  // Their ids are random, since messages for the page before a reload may still be on their way.
  private readonly channels = new Map<string, (frame: HostFrame) => void>();
  private readonly requests = new Map<string, (reply: { value?: unknown; error?: string }) => void>();
  private readonly fileNews = new Emitter<FileNews>();
  /** Whether the host watches the files, for a listener that subscribes later. */
  private watchState?: FileNews;
  private watchesSaves = false;
  private inspector?: Inspector;
  private notice?: string;
  private replacing = Promise.resolve();

  /** @param inspectorFor Picks the inspector for the host's project, or none to ignore that host. */
  constructor(
    private readonly post: (message: PageMessage) => void,
    private readonly inspectorFor: (project: ProjectDescription) => Inspector | undefined,
  ) {
    addEventListener('focus', () => this.watchesSaves && post({ type: 'focus' }));
  }

  receive(message: HostMessage): void {
    if (message.type === 'frame') this.channels.get(message.id)?.(message.frame);
    else if (message.type === 'reply') this.requests.get(message.id)?.(message);
    else if (message.type === 'project') this.linkProject(message.project);
    else if (message.type === 'server') this.updateServer(message.index, message.server);
    else if (message.type === 'servers') this.setServers(message.servers, message.notice);
    else if (message.type === 'files') this.emitFileNews(message.news);
    else this.handleSave(message.event);
  }

  /** The host cannot be reached: fails whatever waits for it. `permanent` means that a retry cannot help. */
  disconnected(reason: string, permanent: boolean): void {
    for (const onReply of [...this.requests.values()]) onReply({ error: reason });
    for (const onFrame of [...this.channels.values()])
      onFrame({ type: 'closed', reason, unreachable: true, permanent });
    if (this.watchState?.stopped === undefined) this.emitFileNews({ stopped: reason });
    if (this.watchesSaves) this.handleSave({ type: 'stopped', text: 'Saves are not watched: the connection ended.' });
    this.watchesSaves = false;
  }

  private readonly call = ((method, ...args) =>
    new Promise<unknown>((resolve, reject) => {
      const id = newId();
      this.requests.set(id, ({ value, error }) => {
        this.requests.delete(id);
        if (error === undefined) resolve(value);
        else reject(new Error(error));
      });
      this.post({ type: 'request', id, method, args });
    })) as CallHost;

  private linkProject(project: ProjectDescription): void {
    const inspector = (this.inspector = this.inspectorFor(project));
    const watch: ProjectFiles['watch'] = (listener) => {
      if (this.watchState) listener(this.watchState);
      return this.fileNews.subscribe(listener);
    };
    inspector
      ?.use(syncOf)
      .link({ ...remoteFiles(project, this.call), watch }, { isAutomatic: true })
      // `<mcp-sync>` shows every other failure.
      .catch((error: unknown) => error instanceof OtherProjectError && inspector.core.report(error));
  }

  private emitFileNews(news: FileNews): void {
    if (!news.paths) this.watchState = news;
    this.fileNews.emit(news);
  }

  private handleSave(event: SaveEvent): void {
    if (this.inspector) this.inspector.use(watchingOf).take(event);
  }

  private setServers(servers: ServerDescription[], notice?: string): void {
    const { inspector } = this;
    if (!inspector) return;
    const { problem, report } = inspector.core;
    if (notice || problem.value === this.notice) problem.value = notice;
    this.notice = notice;
    this.watchesSaves = servers.some(({ watch }) => watch);
    if (this.watchesSaves) inspector.use(watchingOf).begin();
    const pool = inspector.use(serversOf);
    const replace = async (): Promise<void> => {
      await until(() => !pool.all.some((server) => server.target.hosted && hasCalls(inspector.core, server)));
      await Promise.all(pool.all.filter(({ target }) => target.hosted).map((server) => pool.remove(server)));
      for (const [index, description] of servers.entries()) {
        const { name, protocol, onDemand } = description;
        const server = pool.add({ name, hosted: this.hostedOf(index, description), protocol });
        if (!onDemand) server.start();
      }
    };
    // Queued, so that a list which waits for old servers to stop does not overwrite a newer one.
    this.replacing = this.replacing.then(replace).catch(report);
  }

  private updateServer(index: number, description: ServerDescription): void {
    const server = this.inspector?.use(serversOf).all.find(({ target }) => target.hosted?.index === index);
    if (server) server.target = { ...server.target, hosted: this.hostedOf(index, description) };
    if (!description.watch || !this.inspector || this.watchesSaves) return;
    this.watchesSaves = true;
    this.inspector.use(watchingOf).begin();
  }

  private hostedOf(index: number, { name = '', onDemand: _, ...description }: ServerDescription): HostedServer {
    return {
      ...description,
      index,
      open: this.opener(name),
      reread: () => this.call('reread', name),
      sourceAge: () => this.call('sourceAge', name),
      listFixture: () => this.call('listFixture', name),
      takeTurn: (contention) => this.call('takeTurn', name, contention),
      ...(description.kind === 'stdio' && {
        olderServer: {
          recall: () => this.call('recallOlder', name),
          keep: (mark) => this.call('keepOlder', name, mark),
        },
      }),
    };
  }

  private opener(server: string): OpenChannel {
    return withAcks((onFrame, fixture) => {
      const id = newId();
      this.channels.set(id, (frame) => {
        if (frame.type === 'closed') this.channels.delete(id);
        onFrame(frame);
      });
      this.post({ type: 'open', id, server, fixture });
      return {
        send: (frame) => void (this.channels.has(id) && this.post({ type: 'frame', id, frame })),
        // It fails only if the host is gone, which stops the server too.
        close: async () =>
          void (this.channels.delete(id) && (await Promise.allSettled([this.call('closeChannel', id)]))),
      };
    });
  }
}
