import type { HostMessage, ProjectDescription } from '../../host/protocol.js';
import type { NodeFiles } from '../node-files.js';
import type { WatchedServers } from '../watch/watched-servers.js';
import { PageConnection, type ServerList } from './page-connection.js';

/** The Node side of the host protocol: it gives pages a project's servers and files, whatever carries the messages. */
export class ProjectHost {
  private readonly pages = new Set<PageConnection>();
  /** Read once: if the folder is moved or replaced later, a page that reloads must still get the same store. */
  private readonly project: ProjectDescription;
  private list?: ServerList;

  constructor(private readonly files: NodeFiles) {
    this.project = files.describe();
  }

  /** Starts to serve a page. Hand its messages to `receive`, and call `close` when it is gone. */
  connect(post: (message: HostMessage) => void): Pick<PageConnection, 'receive' | 'close'> {
    post({ type: 'project', project: this.project });
    const page = new PageConnection(this.files, post);
    this.pages.add(page);
    if (this.list) page.setServers(this.list);
    return {
      receive: (message) => page.receive(message),
      close: () => page.close().finally(() => this.pages.delete(page)),
    };
  }

  /** Replaces the servers. Every page then reconnects. */
  async setServers(servers: WatchedServers, notice?: string): Promise<void> {
    const earlier = this.list;
    this.list = { servers, notice };
    for (const page of this.pages) page.setServers(this.list);
    await earlier?.servers.close();
  }

  /** Resolves once every server has stopped. */
  async close(): Promise<void> {
    await Promise.all([...[...this.pages].map((page) => page.close()), this.list?.servers.close()]);
  }
}
