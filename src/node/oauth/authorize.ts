import {
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import { once } from 'node:events';
import { messageOf } from '../../util/errors.js';
import { PRODUCT } from '../../model/product.js';
import { publicUrl } from '../../model/servers/redact.js';
import { checkAuthorizationUrl } from '../../transport/links/auth-provider.js';
import type { HttpConfig } from '../servers/server-config.js';
import { type Callback, listenForCallback } from './callback.js';
import type { GrantStore } from './grant-store.js';

export interface Authorization {
  config: HttpConfig;
  grants: GrantStore;
  /** The server's refusal, which says where to sign in and for what. */
  challenge: Response;
  openBrowser(url: string): PromiseLike<unknown>;
  signal: AbortSignal;
}

const REQUEST_TIMEOUT_MS = 30_000;

/** Some authorization servers insist on the port that the client was registered with, so that one is tried first. */
async function openCallback({ config, grants }: Authorization): Promise<Callback> {
  const fixedPort = config.oauth?.callbackPort;
  try {
    return await listenForCallback(fixedPort ?? (await grants.read()).callbackPort ?? 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    if (fixedPort !== undefined) throw new Error(`The callback port ${fixedPort} is busy.`);
    return listenForCallback(0);
  }
}

function providerFor({ config, grants, openBrowser }: Authorization, callback: Callback): OAuthClientProvider {
  const { clientId, clientSecret, clientMetadataUrl } = config.oauth ?? {};
  let verifier = '';
  let inUse: OAuthTokens | undefined;
  // Not kept between sign-ins, so that a server's move to another authorization server is noticed.
  let discovery: OAuthDiscoveryState | undefined;
  return {
    redirectUrl: callback.url,
    clientMetadataUrl,
    clientMetadata: {
      client_name: PRODUCT.name,
      redirect_uris: [callback.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    state: () => callback.state,
    async clientInformation() {
      const { client } = await grants.read();
      if (!clientId) return client;
      // The stored copy names the issuer, so the secret is never sent to another one.
      return { ...(client?.client_id === clientId && client), client_id: clientId, client_secret: clientSecret };
    },
    saveClientInformation: (client) => grants.update({ client, callbackPort: callback.port }),
    tokens: async () => (inUse = (await grants.read()).tokens),
    saveTokens: (tokens) => grants.update({ tokens }),
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => void (verifier = value),
    discoveryState: () => discovery,
    saveDiscoveryState: (state) => void (discovery = state),
    async invalidateCredentials(what) {
      if (what === 'client' || what === 'all') return grants.update({ client: undefined, tokens: undefined });
      // Another window may have spent the refresh token, and stored a good one in its place.
      const { tokens } = await grants.read();
      if (what === 'tokens' && tokens?.access_token === inUse?.access_token) await grants.update({ tokens: undefined });
    },
    async redirectToAuthorization(url) {
      checkAuthorizationUrl(url);
      await openBrowser(url.href);
    },
  };
}

/** Gets new tokens through the SDK: by a refresh if it can, else by sending the user to sign in. */
export async function authorize(authorization: Authorization): Promise<void> {
  const { config, grants, challenge, signal } = authorization;
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenge);
  const aborted = once(signal, 'abort');
  const needsWiderScope = challenge.status === 403;
  const { tokens, scope: asked } = await grants.read();
  const options = {
    serverUrl: publicUrl(config.url),
    resourceMetadataUrl,
    scope: needsWiderScope ? computeScopeUnion(tokens?.scope ?? asked, scope) : scope,
    fetchFn: (url: string | URL, init?: RequestInit) =>
      fetch(url, { ...init, signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]) }).catch(
        (error: Error) => {
          throw new Error(`Cannot reach ${new URL(url).origin}: ${messageOf(error.cause ?? error)}.`);
        },
      ),
  };
  const callback = await openCallback(authorization);
  try {
    const provider = providerFor(authorization, callback);
    // A refresh cannot widen the scope.
    if ((await auth(provider, { ...options, forceReauthorization: needsWiderScope })) === 'AUTHORIZED') return;
    await Promise.race([callback.answer, aborted]);
    signal.throwIfAborted();
    const answer = await callback.answer;
    const iss = answer.get('iss') ?? undefined;
    const authorizationCode = answer.get('code');
    if (!authorizationCode) {
      const expectedIssuer = (await provider.discoveryState?.())?.authorizationServerMetadata?.issuer;
      validateAuthorizationResponseIssuer({ iss, expectedIssuer, issParameterSupported: false });
      const cause = [answer.get('error') ?? 'no code', answer.get('error_description')].filter(Boolean).join(', ');
      throw new Error(`The authorization server answered: ${cause}.`);
    }
    await auth(provider, { ...options, authorizationCode, iss });
    await grants.update({ scope: options.scope });
  } finally {
    callback.close();
  }
}
