import type { Fetch } from '../../transport/links/channel-fetch.js';
import type { HttpConfig } from '../servers/server-config.js';
import { GrantStore, type TokenStorage } from './grant-store.js';

/** What an interactive host provides for a sign-in. */
export interface SignInHost {
  /** Shows an http(s) address to the user. The browser must run on this machine, or reach its loopback. */
  openBrowser(url: string): PromiseLike<unknown>;
  /** Without it, tokens last as long as the process. */
  storage?: TokenStorage;
}

interface Attempt {
  done: Promise<void>;
  controller: AbortController;
  waiting: number;
}

const SIGN_IN_MINUTES = 10;

export function asksForSignIn({ status, headers }: Response): boolean {
  return status === 401 || (status === 403 && /insufficient_scope/.test(headers.get('www-authenticate') ?? ''));
}

/** Client credentials sign in without a user. */
export function hasClientCredentials({ oauth = {} }: HttpConfig): boolean {
  return (
    Boolean(oauth.clientId && (oauth.privateKey || oauth.clientSecret)) && oauth.grantType !== 'authorization_code'
  );
}

/** One server's OAuth tokens. Requests that are refused together share one refresh, or one browser tab. */
export class SignIn {
  readonly grants: GrantStore;
  private attempt?: Attempt;

  constructor(
    private readonly config: HttpConfig,
    private readonly fetch: Fetch,
    private readonly host?: SignInHost,
  ) {
    this.grants = new GrantStore((config.socketPath ?? '') + config.url, host?.storage);
  }

  async accessToken(): Promise<string | undefined> {
    return (await this.grants.read()).tokens?.access_token;
  }

  /** Replaces the token that `challenge` refused. The attempt is given up when nobody waits for it any more. */
  async renew(challenge: Response, refused: string | undefined, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (!this.attempt || this.attempt.controller.signal.aborted) this.attempt = this.begin(challenge, refused);
    const { attempt } = this;
    const leave = (): void => {
      if (--attempt.waiting === 0) attempt.controller.abort(new Error('It was cancelled.'));
    };
    attempt.waiting++;
    signal.addEventListener('abort', leave);
    try {
      await attempt.done;
    } finally {
      signal.removeEventListener('abort', leave);
    }
  }

  private begin(challenge: Response, refused: string | undefined): Attempt {
    const { config, grants, fetch, host } = this;
    // A secret alone may be that of a client which users sign in to.
    const needsNoUser = config.oauth?.privateKey || config.oauth?.grantType === 'client_credentials';
    const controller = new AbortController();
    const late = new Error(`It was not finished within ${SIGN_IN_MINUTES} minutes.`);
    const timer = setTimeout(() => controller.abort(late), SIGN_IN_MINUTES * 60_000);
    const run = async (): Promise<void> => {
      if ((await this.accessToken()) !== refused) return;
      // eslint-disable-next-line no-restricted-syntax -- The SDK is slow to load, and few servers ask for a sign-in.
      const { authorize } = await import('./authorize.js');
      controller.signal.throwIfAborted();
      await authorize({
        config,
        grants,
        challenge,
        fetch,
        openBrowser: host && !needsNoUser ? (url) => host.openBrowser(url) : undefined,
        signal: controller.signal,
      });
    };
    const done = run().finally(() => {
      clearTimeout(timer);
      controller.abort();
    });
    return { done, controller, waiting: 0 };
  }
}
