import type { HostedServer } from '../../transport/channel.js';
import { openHttpChannel } from './http-channel.js';
import { describeServer, type ServerConfig } from './server-config.js';
import { openStdioChannel } from './stdio-channel.js';

/** A configured server as `Connection.open({ hosted })` takes it, here or on the far side of a bridge. */
export function hostServer(config: ServerConfig): HostedServer {
  const { kind, label } = describeServer(config);
  return {
    kind,
    label,
    open: (onFrame) => ('url' in config ? openHttpChannel(config, onFrame) : openStdioChannel(config, onFrame)),
  };
}
