import type { HostMessage } from '../../host/protocol.js';
import type { Channel, HostFrame, OpenChannel, PageFrame } from '../../transport/links/channel.js';
import { messageOf } from '../../util/errors.js';
import { PacedChannel } from './paced-channel.js';

/** The channels that one page has open, by the ids that it gave them. */
export class PageChannels {
  private readonly channels = new Map<string, Channel>();
  private closing?: Promise<unknown>;

  constructor(private readonly post: (message: HostMessage) => void) {}

  /** If `open` throws, the channel closes with that reason. */
  open(id: string, open: OpenChannel): void {
    if (this.channels.has(id)) return;
    const onFrame = (frame: HostFrame): void => {
      this.post({ type: 'frame', id, frame });
      // An HTTP channel that gave up may still have requests open.
      if (frame.type === 'closed') void this.close(id);
    };
    try {
      this.channels.set(id, new PacedChannel(open, onFrame));
    } catch (error) {
      onFrame({ type: 'closed', reason: messageOf(error), unreachable: true, permanent: true });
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

  /** The page is gone. Its running calls finish first. */
  closeAll(): Promise<unknown> {
    return (this.closing ??= Promise.all([...this.channels.values()].map(async (channel) => channel.close(true))));
  }
}
