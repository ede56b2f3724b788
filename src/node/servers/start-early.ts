import type { Channel, HostedServer, HostFrame, OpenChannel } from '../../transport/links/channel.js';

/** Opens a channel now, so that a stdio server boots while the MCP client loads. The first connection gets that channel. */
export function startEarly(server: HostedServer, fixture?: string): HostedServer & { discard(): Promise<void> } {
  const backlog: HostFrame[] = [];
  let deliver = (frame: HostFrame): void => void backlog.push(frame);
  let early: Channel | undefined = server.open((frame) => deliver(frame), fixture);
  const open: OpenChannel = (onFrame) => {
    const channel = early;
    if (!channel) return server.open(onFrame, fixture);
    early = undefined;
    // No channel sends a frame before `open` has returned.
    queueMicrotask(() => {
      deliver = onFrame;
      backlog.splice(0).forEach(onFrame);
    });
    return channel;
  };
  return { ...server, open, discard: async () => early?.close() };
}
