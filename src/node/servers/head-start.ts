import type { Channel, HostedServer, HostFrame, OpenChannel } from '../../transport/links/channel.js';
import { describeServer, type StdioConfig } from './server-config.js';
import { openStdioChannel } from './stdio-channel.js';

/** Starts a server's process now, so that it boots while the MCP client loads. The first connection gets that process. */
export function headStart(config: StdioConfig): HostedServer & { discard(): Promise<void> } {
  const backlog: HostFrame[] = [];
  let deliver = (frame: HostFrame): void => void backlog.push(frame);
  let early: Channel | undefined = openStdioChannel(config, (frame) => deliver(frame));
  const open: OpenChannel = (onFrame) => {
    const channel = early;
    if (!channel) return openStdioChannel(config, onFrame);
    early = undefined;
    // No channel sends a frame before `open` has returned.
    queueMicrotask(() => {
      deliver = onFrame;
      backlog.splice(0).forEach(onFrame);
    });
    return channel;
  };
  return { kind: 'stdio', label: describeServer(config).label, open, discard: async () => early?.close() };
}
