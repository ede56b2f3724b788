import type { HostedServer, OpenChannel } from '../../transport/links/channel.js';
import { ServerHttp } from '../http/server-http.js';
import type { SignInHost } from '../oauth/sign-in.js';
import { openHttpChannel } from './http-channel.js';
import { describeServer, type ServerConfig } from './server-config.js';
import { openStdioChannel } from './stdio-channel.js';

function refusing(reason: string): OpenChannel {
  return (onFrame) => {
    setImmediate(() => onFrame({ type: 'closed', reason, unreachable: true, permanent: true }));
    return { send: () => {}, close: () => {} };
  };
}

/**
 * A configured server as `Connection.open({ hosted })` takes it, here or on the far side of a bridge.
 * Its channels share their cookies and sign-in. With no `signInHost`, only client credentials can sign in.
 */
export function hostServer(config: ServerConfig, signInHost?: SignInHost): HostedServer {
  const { kind, label } = describeServer(config);
  if (config.fault) return { kind, label, open: refusing(config.fault) };
  if (!('url' in config)) return { kind, label, open: (onFrame) => openStdioChannel(config, onFrame) };
  const http = new ServerHttp(config, signInHost);
  return {
    kind,
    label,
    open(onFrame) {
      http.rereadSecrets();
      return openHttpChannel(http, onFrame);
    },
  };
}
