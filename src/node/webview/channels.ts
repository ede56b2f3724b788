import { messageOf } from '../../util/errors.js';
import type { Channel, HostedServer, HostFrame, PageFrame } from '../../transport/links/channel.js';
import { openPaced } from '../servers/paced-channel.js';

/** The channels that one page has open, by the ids that it gave them. */
export class Channels {
  private readonly channels = new Map<string, Channel>();

  constructor(private readonly onFrame: (id: string, frame: HostFrame) => void) {}

  /** `find` throws when the page may not have the server. */
  open(id: string, find: () => HostedServer): void {
    if (this.channels.has(id)) return;
    try {
      const channel = openPaced(find().open, (frame) => {
        this.onFrame(id, frame);
        // An HTTP channel that gave up may still have requests open.
        if (frame.type === 'closed') void this.close(id);
      });
      this.channels.set(id, channel);
    } catch (error) {
      this.onFrame(id, { type: 'closed', reason: messageOf(error), unreachable: true, permanent: true });
    }
  }

  send(id: string, frame: PageFrame): void {
    this.channels.get(id)?.send(frame);
  }

  /** Resolves once the server has stopped. */
  async close(id: string): Promise<void> {
    await this.channels.get(id)?.close();
    this.channels.delete(id);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.channels.keys()].map((id) => this.close(id)));
  }
}
