import { coalesce } from '../../util/coalesce.js';
import { Signal } from '../../util/signals.js';
import { messageOf } from '../../util/errors.js';
import { isObject } from '../../util/json/json.js';
import type { LiveConnection, Server } from '../servers/server.js';

export { readUriTemplate, type UriTemplate } from '../../transport/features/uri-template.js';

export interface ResourceState {
  contents?: unknown[];
  readAt?: number;
  isReading?: boolean;
  error?: string;
  isFollowing?: boolean;
  /** How many updates the server has announced. */
  updates: number;
}

/** One resource's contents, read again on each update while it is followed. */
export class ResourceReader extends Signal<ResourceState> {
  private stopFollowing?: () => void;

  constructor(
    private readonly server: Server,
    readonly uri: string,
    private readonly report: (error: unknown) => void,
  ) {
    super({ updates: 0 });
  }

  get canFollow(): boolean {
    const resources = this.server.value.info?.capabilities.resources;
    return isObject(resources) && resources.subscribe === true;
  }

  /** A failure shows in the state. A burst of updates costs two reads. */
  readonly read = coalesce(async () => {
    this.update({ isReading: true });
    try {
      const { contents } = await (await this.server.ready()).connection.request('resources/read', { uri: this.uri });
      if (!Array.isArray(contents)) throw new Error('The server\'s reply to resources/read has no "contents" array.');

      this.update({ isReading: false, contents, readAt: Date.now(), error: undefined });
    } catch (error) {
      this.update({ isReading: false, error: messageOf(error) });
    }
  });

  follow(): void {
    if (this.stopFollowing) return;
    const { server, uri } = this;
    let live: LiveConnection | undefined;
    let subscription: Promise<(() => Promise<void>) | void> | undefined;
    // A subscription ends with its connection, so each new one is asked again.
    const subscribe = (): void => {
      if (server.live === live) return;
      live = server.live;
      subscription = live?.connection.subscribeResource(uri).then(
        (unsubscribe) => {
          // It may have changed while nobody was listening.
          if (this.value.isFollowing) void this.read();
          return unsubscribe;
        },
        (error: unknown) => {
          if (!server.live) return; // The server's banner says why, and the next connection tries again.
          this.unfollow();
          this.update({ error: messageOf(error) });
        },
      );
    };
    this.update({ isFollowing: true });
    const leaveServer = server.subscribe(subscribe);
    const leaveNotices = server.notifications.subscribe(({ method, params }) => {
      // A notice may name a part of the resource.
      const isOurs = `${String(params.uri)}/`.startsWith(uri.replace(/\/?$/, '/'));
      if (method !== 'notifications/resources/updated' || !isOurs) return;
      this.update({ updates: this.value.updates + 1 });
      void this.read();
    });
    this.stopFollowing = () => {
      leaveServer();
      leaveNotices();
      subscription?.then((unsubscribe) => unsubscribe?.()).catch(this.report);
    };
  }

  unfollow(): void {
    this.stopFollowing?.();
    this.stopFollowing = undefined;
    this.update({ isFollowing: false });
  }

  private update(part: Partial<ResourceState>): void {
    this.value = { ...this.value, ...part };
  }
}
