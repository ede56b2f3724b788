import type { HostedServer, OpenChannel } from '../../transport/links/channel.js';
import { ServerHttp } from '../http/server-http.js';
import type { SignInHost } from '../oauth/sign-in.js';
import { HttpChannel } from './http-channel.js';
import { takeTurn } from './running.js';
import { describeServer, type ServerConfig } from './server-config.js';
import { StdioChannel } from './stdio-channel.js';
import { olderServerOf } from './older-server.js';

export function refusing(reason: string, permanent = true): OpenChannel {
  return (onFrame) => {
    setImmediate(() => onFrame({ type: 'closed', reason, unreachable: true, permanent }));
    return { send: () => {}, close: () => {} };
  };
}

/**
 * A configured server as `Connection.open({ hosted })` takes it, in this process or through a page's host.
 * Its channels share their cookies and sign-in. With no `signInHost`, only client credentials can sign in.
 */
export function hostServer(config: ServerConfig, signInHost?: SignInHost): HostedServer {
  const { kind, label } = describeServer(config);
  if (config.fault) return { kind, label, open: refusing(config.fault) };
  if (!('url' in config)) {
    const open: OpenChannel = (onFrame, fixture) => new StdioChannel({ ...config, fixture }, onFrame);
    return {
      kind,
      label,
      open,
      takeTurn: (contention) => takeTurn(config, contention),
      olderServer: olderServerOf(config),
    };
  }
  const http = new ServerHttp(config, signInHost);
  return {
    kind,
    label,
    open(onFrame) {
      http.rereadSecrets();
      return new HttpChannel(http, onFrame);
    },
  };
}
