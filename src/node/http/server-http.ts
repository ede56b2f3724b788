import type { Redact } from '../../model/servers/redact.js';
import { splitCredentials } from '../../transport/links/credentials.js';
import { readBody } from '../../transport/links/message-body.js';
import { forgetsSession } from '../../transport/links/session.js';
import { messageOf } from '../../util/errors.js';
import { asksForSignIn, hasClientCredentials, SignIn, type SignInHost } from '../oauth/sign-in.js';
import { redactorFor } from '../secrets/server-redactor.js';
import type { HttpConfig } from '../servers/server-config.js';
import { Cookies } from './cookies.js';
import type { Network } from './network.js';

const MAX_REDIRECTS = 5;
/** A refresh, then a sign-in for a wider scope. More attempts would not help. */
const MAX_SIGN_INS = 2;
const CANNOT_SIGN_IN =
  'It needs a sign-in, and this command opens no browser. In a config, give it client credentials in "oauth", or a token in an "Authorization" header.';

export interface HttpRequest {
  method: string;
  /** MCP's own headers. The configured ones are added. */
  headers: Iterable<[string, string]>;
  body?: string;
  signal: AbortSignal;
  /** An address from `endpoint`, instead of the configured one. */
  url?: URL;
  /** Wraps each sign-in that the request waits for. */
  whileSigningIn?(signIn: Promise<void>): Promise<void>;
}

export interface HttpAnswer {
  response: Response;
  /** Why signing in did not help, for a refused request. */
  note?: string;
}

/** Another origin would get the headers. As in both SDKs, the same host may move from http to https. */
function staysWithin(from: URL, to: URL): boolean {
  const isUpgrade = to.protocol === 'https:' && from.hostname === to.hostname && !from.port && !to.port;
  return (from.origin === to.origin || isUpgrade) && !to.username && !to.password;
}

function redirectOf({ status, headers }: Response, method: string, from: URL): URL | undefined {
  const keepsMethod = method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  const location = keepsMethod.includes(status) && headers.get('location');
  const to = location && URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  return to && staysWithin(from, to) ? to : undefined;
}

/** Some servers answer 401 to a session that they do not know, which no sign-in fixes. */
async function refusesSession(response: Response, sent: Headers): Promise<boolean> {
  if (!sent.has('mcp-session-id') || response.headers.has('www-authenticate')) return false;
  return forgetsSession(response.status, await readBody(response.clone()));
}

/** How every command reaches one HTTP server: its headers, proxy, cookies, redirects and sign-in. */
export class ServerHttp {
  redact: Redact;
  private readonly cookies = new Cookies();
  private readonly signIn?: SignIn;
  /** Loaded with the first request, so that a command with only stdio servers does not wait for it. */
  private network?: Promise<Network>;

  /** With no `signInHost`, only client credentials can sign in. */
  constructor(
    private readonly config: HttpConfig,
    signInHost?: SignInHost,
  ) {
    if (signInHost || hasClientCredentials(config))
      this.signIn = new SignIn(config, (url, init) => this.fetch(url, init), signInHost);
    this.redact = redactorFor(config, () => this.tokens);
  }

  /** The server may have started again, with another `.env`. */
  rereadSecrets(): void {
    this.redact = redactorFor(this.config, () => this.tokens);
  }

  /** The secrets that signing in has brought so far. */
  get tokens(): string[] {
    return [...(this.signIn?.grants.secrets ?? [])];
  }

  /** Where an HTTP+SSE server wants its messages. Throws if that is on another origin. */
  endpoint(address: string): URL {
    const { url } = splitCredentials(this.config.url, {});
    const endpoint = new URL(address, url);
    if (staysWithin(url, endpoint)) return endpoint;
    throw new Error(`The server wants messages sent to another origin, ${endpoint.origin}, which is refused.`);
  }

  /** A request that is refused for lack of a sign-in was not run, so it is sent again after one. */
  async send(request: HttpRequest): Promise<HttpAnswer> {
    const { method, signal, whileSigningIn = (signIn) => signIn } = request;
    const { url, headers } = splitCredentials(this.config.url, this.config.headers ?? {});
    const hasOwnCredentials = headers.has('authorization');
    for (const [name, value] of request.headers) headers.set(name, value);
    for (let signIns = 0; ; signIns++) {
      const token = hasOwnCredentials ? undefined : await this.signIn?.accessToken();
      if (token) headers.set('authorization', `Bearer ${token}`);
      const response = await this.follow(request.url ?? url, request, headers);
      if (hasOwnCredentials || method === 'DELETE' || !asksForSignIn(response)) return { response };
      if (await refusesSession(response, headers)) return { response };
      if (!this.signIn) return { response, note: CANNOT_SIGN_IN };
      if (signIns === MAX_SIGN_INS) return { response, note: 'It still refuses after a sign-in.' };
      try {
        await whileSigningIn(this.signIn.renew(response, token, signal));
      } catch (error) {
        signal.throwIfAborted();
        return { response, note: `Signing in failed: ${messageOf(error)}` };
      }
      await response.body?.cancel();
    }
  }

  private async follow(url: URL, request: HttpRequest, headers: Headers, redirects = 0): Promise<Response> {
    const { method, body, signal } = request;
    const response = await this.fetch(url, {
      method,
      body,
      signal,
      redirect: 'manual',
      headers: await this.cookies.addTo(headers, url),
    });
    await this.cookies.keep(response, url);
    const next = redirects < MAX_REDIRECTS && redirectOf(response, method, url);
    if (!next) return response;
    await response.body?.cancel();
    return this.follow(next, request, headers, redirects + 1);
  }

  /** It adds none of the server's headers or cookies, so it serves for an authorization server too. */
  private async fetch(url: string | URL, init?: RequestInit): Promise<Response> {
    // eslint-disable-next-line no-restricted-syntax -- undici is slow to load, and a stdio server needs none of it.
    this.network ??= import('./network.js').then(
      ({ Network }) => new Network(new URL(this.config.url).origin, this.config.socketPath),
    );
    return (await this.network).fetch(new URL(url), init);
  }
}
