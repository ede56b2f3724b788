import {
  auth,
  type AuthorizationServerMetadata,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
import { messageOf } from '../../util/errors.js';
import { isObject, jsonInText } from '../../util/json/json.js';
import { PRODUCT } from '../../model/product.js';
import { checkAuthorizationUrl } from '../../transport/links/auth-provider.js';
import type { HttpConfig } from '../servers/server-config.js';
import { type Callback, listenForCallback } from './callback.js';
import { useClientCredentials } from './client-credentials.js';
import type { GrantStore } from './grant-store.js';
import { untilAborted } from '../../util/async.js';
import { hasCode } from '../system.js';
import { forTokenServers } from './token-servers.js';

export interface Authorization {
  config: HttpConfig;
  grants: GrantStore;
  /** The server's refusal, which says where to sign in and for what. */
  challenge: Response;
  fetch: FetchLike;
  /** Without it, the config's client credentials are used. */
  openBrowser?(url: string): PromiseLike<unknown>;
  signal: AbortSignal;
}

const REQUEST_TIMEOUT_MS = 30_000;

/** Some authorization servers insist on the port that the client was registered with, so that one is tried first. */
async function openCallback({ config, grants }: Authorization): Promise<Callback> {
  const { callbackPort, redirectUri } = config.oauth ?? {};
  const fixedPort = callbackPort ?? (Number(redirectUri && new URL(redirectUri).port) || undefined);
  try {
    return await listenForCallback(fixedPort ?? (await grants.read()).callbackPort ?? 0, redirectUri);
  } catch (error) {
    if (!hasCode(error, 'EADDRINUSE')) throw error;
    if (fixedPort !== undefined) throw new Error(`The callback port ${fixedPort} is busy.`);
    return listenForCallback(0, redirectUri);
  }
}

/** The authorization server that the config names, if it names one. */
async function configuredServer(
  { config: { oauth }, openBrowser }: Authorization,
  fetchFn: FetchLike,
): Promise<OAuthDiscoveryState | undefined> {
  if (!oauth?.authServerMetadataUrl) return undefined;
  const response = await fetchFn(oauth.authServerMetadataUrl);
  const metadata = jsonInText(await response.text());
  const needed = ['issuer', ...(openBrowser ? ['authorization_endpoint'] : []), 'token_endpoint'];
  if (!response.ok || !isObject(metadata) || needed.some((key) => typeof metadata[key] !== 'string')) {
    throw new Error(`authServerMetadataUrl gave HTTP ${response.status}, and no metadata with ${needed.join(', ')}.`);
  }
  const authorizationServerMetadata = {
    response_types_supported: ['code'],
    ...metadata,
  } as AuthorizationServerMetadata;
  return { authorizationServerUrl: authorizationServerMetadata.issuer, authorizationServerMetadata };
}

/** The config's scopes are a limit: a server that demands more is refused. */
function checkScopes(allowed: string, demanded = ''): void {
  const missing = demanded.split(' ').filter((scope) => scope && !allowed.split(/\s+/).includes(scope));
  if (missing.length) throw new Error(`The server needs "${missing.join(' ')}", which the config's scopes leave out.`);
}

const isSameIssuer = (a: string, b: string): boolean => a.replace(/\/$/, '') === b.replace(/\/$/, '');

/** Who the client is, and with which issuer. */
function clientOf(
  { config, grants }: Authorization,
  configured?: OAuthDiscoveryState,
  callbackPort?: number,
): Pick<OAuthClientProvider, 'clientInformation' | 'saveClientInformation'> {
  const { clientId, clientSecret, privateKey } = config.oauth ?? {};
  return {
    async clientInformation(context) {
      const { client } = await grants.read();
      if (!clientId) return client;
      // The stored copy names the issuer that the client was first used with.
      const first = client?.client_id === clientId ? client.issuer : undefined;
      if ((clientSecret || privateKey) && !configured && first && context && !isSameIssuer(first, context.issuer)) {
        throw new Error(
          `The client ${privateKey ? 'key' : 'secret'} belongs to ${first}, but the server now names ${context.issuer}, so it was not sent. ` +
            'If the move is intended, name the new one in oauth.authServerMetadataUrl.',
        );
      }
      const stamp = first && context && isSameIssuer(first, context.issuer) && { issuer: first };
      return { ...stamp, client_id: clientId, client_secret: clientSecret };
    },
    saveClientInformation: (client) => grants.update({ client, callbackPort }),
  };
}

function providerFor(
  authorization: Authorization,
  callback: Callback,
  configured?: OAuthDiscoveryState,
): OAuthClientProvider {
  const { config, grants, openBrowser } = authorization;
  const { clientId, clientMetadataUrl } = config.oauth ?? {};
  let verifier = '';
  let inUse: OAuthTokens | undefined;
  // Not kept between sign-ins, so that a server's move to another authorization server is noticed.
  let discovery = configured;
  return {
    ...clientOf(authorization, configured, callback.port),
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
    tokens: async () => (inUse = (await grants.read()).tokens),
    saveTokens: (tokens) => grants.update({ tokens }),
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => void (verifier = value),
    discoveryState: () => discovery,
    saveDiscoveryState: (state) => void (discovery = state),
    async invalidateCredentials(what) {
      // A configured client stays, and with it the issuer that its secret belongs to.
      if (what === 'client' || what === 'all')
        return grants.update({ ...(!clientId && { client: undefined }), tokens: undefined });
      // Another window may have spent the refresh token, and stored a good one in its place.
      const { tokens } = await grants.read();
      if (what === 'tokens' && tokens?.access_token === inUse?.access_token) await grants.update({ tokens: undefined });
    },
    async redirectToAuthorization(url) {
      checkAuthorizationUrl(url);
      await openBrowser?.(url.href);
    },
  };
}

/** Gets new tokens through the SDK: by client credentials, a refresh, or sending the user to sign in. */
export async function authorize(authorization: Authorization): Promise<void> {
  const { config, grants, challenge, fetch, signal } = authorization;
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(challenge);
  const needsWiderScope = challenge.status === 403;
  const { tokens, scope: asked } = await grants.read();
  const fetchFn: FetchLike = (url, init) =>
    fetch(url, { ...init, signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]) }).catch(
      (error: Error) => {
        throw new Error(`Cannot reach ${new URL(url).origin}: ${messageOf(error)}`);
      },
    );
  const allowed = config.oauth?.scopes;
  if (allowed && needsWiderScope) checkScopes(allowed, scope);
  const configured = await configuredServer(authorization, fetchFn);
  const needed = needsWiderScope ? computeScopeUnion(tokens?.scope ?? asked, scope) : scope;
  const options = {
    serverUrl: new URL(config.url).origin + new URL(config.url).pathname,
    resourceMetadataUrl,
    scope: allowed || needed,
    fetchFn: forTokenServers(fetchFn, config.oauth ?? {}, grants.secrets, Boolean(authorization.openBrowser)),
  };
  if (!authorization.openBrowser) {
    const shared = { ...clientOf(authorization, configured), discoveryState: () => configured };
    return useClientCredentials(config.oauth ?? {}, grants, shared, options);
  }
  const callback = await openCallback(authorization);
  try {
    const provider = providerFor(authorization, callback, configured);
    // A refresh cannot widen the scope.
    if ((await auth(provider, { ...options, forceReauthorization: needsWiderScope })) === 'AUTHORIZED') return;
    const answer = await untilAborted(callback.answer, signal);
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
