import { Emitter } from '../../util/emitter.js';
import { newId } from '../../util/ids.js';
import type { FileNews } from '../../project/project-files.js';
import { remoteFiles } from '../../project/remote-files.js';
import type { HostFrame, OpenChannel } from '../../transport/links/channel.js';
import { type HostMessage, type PageMessage, unwrap, wrap } from '../../transport/links/webview-messages.js';
import { appsOf } from '../apps/apps.js';
import { attachHost, takeSaves } from './host.js';
import { projectStore } from './project-store.js';
import { getInspector, type Inspector } from '../inspector.js';

type Message<Type> = Extract<HostMessage, { type: Type }>;

/** What `acquireVsCodeApi()` returns. */
interface WebviewApi {
  postMessage(message: unknown): void;
}

class WebviewClient {
  private readonly channels = new Map<string, (frame: HostFrame) => void>();
  private readonly waiting = new Map<string, (answer: Message<'done'>) => void>();
  private readonly news = new Emitter<FileNews>();
  /** Whether the host is watching, for a listener that comes later. */
  private watchState?: FileNews;
  private inspector?: Inspector;
  private notice?: string;
  private attaching = Promise.resolve();

  constructor(
    private readonly api: WebviewApi,
    private readonly onReady: (inspector: Inspector) => void,
  ) {}

  start(): void {
    addEventListener('message', ({ data, origin }) => {
      // A frame that the page embeds can post here too.
      const message = origin === window.origin ? unwrap<HostMessage>(data) : undefined;
      if (message) this.receive(message);
    });
    this.post({ type: 'hello' });
  }

  private receive(message: HostMessage): void {
    if (message.type === 'project') this.join(message);
    else if (message.type === 'servers') this.takeServers(message);
    else if (message.type === 'frame') this.channels.get(message.id)?.(message.frame);
    else if (message.type === 'files') this.takeNews(message.news);
    else if (message.type === 'saves') this.takeSaves(message);
    else this.waiting.get(message.id)?.(message);
  }

  private join({ project }: Message<'project'>): void {
    const inspector = (this.inspector = getInspector(projectStore(project)));
    // VS Code serves an extension's files to no frame. This is the blank page from which it starts every webview.
    inspector.use(appsOf).emptyPage = 'fake.html';
    const files = remoteFiles(
      project,
      (request) => this.ask({ type: 'file', id: newId(), request }),
      (listener) => {
        if (this.watchState) listener(this.watchState);
        return this.news.subscribe(listener);
      },
    );
    attachHost(inspector, { servers: [], files }).catch(inspector.core.report);
    this.onReady(inspector);
  }

  private takeNews(news: FileNews): void {
    if (!news.paths) this.watchState = news;
    this.news.emit(news);
  }

  private takeServers({ servers, notice }: Message<'servers'>): void {
    const { inspector } = this;
    if (!inspector) return;
    const { problem, report } = inspector.core;
    if (notice || problem.value === this.notice) problem.value = notice;
    this.notice = notice;
    const host = {
      servers: servers.map((server, index) => ({
        ...server,
        open: this.channelTo(server.name),
        sourceAge: () => this.ask({ type: 'source-age', id: newId(), server: index }) as Promise<number>,
      })),
    };
    // In turn, so that a list which waits for old servers to stop does not land on top of a newer one.
    this.attaching = this.attaching.then(() => attachHost(inspector, host)).catch(report);
  }

  private takeSaves({ news }: Message<'saves'>): void {
    if (this.inspector) takeSaves(this.inspector, news);
  }

  private channelTo(server: string): OpenChannel {
    return (onFrame) => {
      // Not a counter: frames for the page before a reload may still be on their way.
      const id = newId();
      this.channels.set(id, (frame) => {
        if (frame.type === 'closed') this.channels.delete(id);
        onFrame(frame);
      });
      this.post({ type: 'open', id, server });
      return {
        send: (frame) => this.post({ type: 'frame', id, frame }),
        close: async () => {
          if (this.channels.delete(id)) await this.ask({ type: 'close', id });
        },
      };
    };
  }

  private async ask(message: PageMessage & { id: string }): Promise<unknown> {
    const { value, error } = await new Promise<Message<'done'>>((resolve) => {
      this.waiting.set(message.id, resolve);
      this.post(message);
    });
    this.waiting.delete(message.id);
    if (error !== undefined) throw new Error(error);
    return value;
  }

  private post(message: PageMessage): void {
    this.api.postMessage(wrap(message));
  }
}

let connected: Promise<Inspector> | undefined;

/**
 * Joins a webview to the `hostWebview` of its extension. Resolves with the inspector of the host's folder, which has
 * that folder's own store, syncs to it, and reaches its servers. Every call in a page gives the same one.
 * @param api What `acquireVsCodeApi()` returned.
 */
export function connectWebview(api: WebviewApi): Promise<Inspector> {
  if (typeof api?.postMessage !== 'function') {
    return Promise.reject(new TypeError('connectWebview needs the object that acquireVsCodeApi() returns.'));
  }
  return (connected ??= new Promise((resolve) => new WebviewClient(api, resolve).start()));
}
