import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch as undiciFetch } from 'undici';
import { PRODUCT } from '../../model/product.js';
import { messageOf } from '../../util/errors.js';
import { isLoopback } from './loopback.js';

/** By default a response may be silent for five minutes, and a tool may take longer. Callers have their own timeouts. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

const ADVICE: [code: RegExp, advice: string][] = [
  [/ECONNREFUSED/, 'Check that it is running, and on that port.'],
  [/ENOTFOUND|EAI_AGAIN/, "Check the host's name, and your network or VPN."],
  [/SELF_SIGNED|UNABLE_TO_(GET|VERIFY)/, "To trust its authority, set NODE_EXTRA_CA_CERTS to that one's PEM file."],
  [/CERT/, "Check the server's certificate, and the host's name in the URL."],
  [/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG/, 'It does not speak TLS on that port: try http://.'],
  [/TIMEOUT|ETIMEDOUT|UNREACH/, 'Check your network, and HTTPS_PROXY if you need a proxy.'],
  [/ECONNRESET|UND_ERR_SOCKET/, "See the server's own log, and whether the URL needs https://."],
];

function proxyIn(name: string): string {
  const value = (process.env[name.toLowerCase()] || process.env[name] || '').trim();
  // As curl does, since people write "proxy.corp:3128".
  const address = value && !value.includes('://') ? `http://${value}` : value;
  // The value is not quoted, since it may hold a password.
  if (address && !URL.canParse(address)) throw new Error(`${name} is not a valid URL. Correct it, or unset it.`);
  return address;
}

/** Every request that Node makes. Its errors name their cause and what to try. */
export class Network {
  private readonly direct = new Agent(NO_TIMEOUTS);
  private readonly socket?: Agent;
  private remote?: Dispatcher;
  private hasProxy = false;

  /** `ownOrigin` is the one that the user named. With `socketPath`, it is reached there. */
  constructor(
    private readonly ownOrigin: string,
    socketPath?: string,
  ) {
    if (socketPath) this.socket = new Agent({ ...NO_TIMEOUTS, connect: { socketPath } });
  }

  async fetch(url: URL, init: RequestInit = {}): Promise<Response> {
    const isLocal = isLoopback(url);
    const socket = url.origin === this.ownOrigin ? this.socket : undefined;
    const dispatcher = socket ?? (isLocal ? this.direct : (this.remote ??= this.fromEnvironment()));
    const headers = new Headers(init.headers);
    if (!headers.has('user-agent')) headers.set('user-agent', `${PRODUCT.name}/${PRODUCT.version}`);
    const request = { ...init, headers: [...headers] };
    // The runtime's `fetch`, to which VS Code adds its own proxy settings and certificates.
    return fetch(url, { ...request, dispatcher: dispatcher as never })
      .catch((error: Error) => {
        if (messageOf(error.cause) !== 'bad port' || url.origin !== this.ownOrigin) throw error;
        return onUnusualPort(url, request, dispatcher);
      })
      .catch((error: Error) => {
        init.signal?.throwIfAborted();
        throw new Error(explain(error, !isLocal && this.hasProxy));
      });
  }

  private fromEnvironment(): Dispatcher {
    const [httpProxy, httpsProxy] = [proxyIn('HTTP_PROXY'), proxyIn('HTTPS_PROXY')];
    this.hasProxy = Boolean(httpProxy || httpsProxy);
    // Most proxies allow a tunnel to port 443 only.
    return new EnvHttpProxyAgent({ ...NO_TIMEOUTS, httpProxy, httpsProxy, proxyTunnel: false });
  }
}

/** `fetch` keeps web pages off ports such as 6000 and 10080, where the user's own server may well listen. */
function onUnusualPort(url: URL, request: object, agent: Dispatcher): Promise<Response> {
  const dispatcher = agent.compose(
    (dispatch) => (options, handler) => dispatch({ ...options, origin: url.origin }, handler),
  );
  return undiciFetch(Object.assign(new URL(url), { port: '' }), {
    ...request,
    dispatcher,
  }) as Promise<unknown> as Promise<Response>;
}

function explain(error: Error, mayBeProxy: boolean): string {
  let cause: NodeJS.ErrnoException = error;
  while (cause.cause instanceof Error) cause = cause.cause;
  // `fetch` gives no reason for HTTP 407.
  const reason =
    cause.message.trim() || cause.code || (mayBeProxy ? 'the proxy wants a user name and password' : error.message);
  const advice = ADVICE.find(([code]) => code.test(String(cause.code)))?.[1];
  const proxy = mayBeProxy && 'A proxy is set: check HTTP_PROXY and HTTPS_PROXY, or add the host to NO_PROXY.';
  return [`${reason.replace(/\.$/, '')}.`, advice, proxy].filter(Boolean).join(' ');
}
