import { auth, createPrivateKeyJwtAuth, OAuthError, type OAuthClientProvider } from '@modelcontextprotocol/client';
import { PRODUCT } from '../../model/product.js';
import type { OAuthConfig } from '../servers/server-config.js';
import type { GrantStore } from './grant-store.js';
import { readPrivateKey } from './private-key.js';

type Shared = Pick<OAuthClientProvider, 'clientInformation' | 'saveClientInformation' | 'discoveryState'>;

function signer(
  { clientId = '', privateKey, algorithm }: OAuthConfig,
  grants: GrantStore,
): Partial<OAuthClientProvider> {
  if (!privateKey) return {};
  const { jwk, usualAlgorithm } = readPrivateKey(privateKey);
  const alg = algorithm ?? usualAlgorithm;
  const sign = createPrivateKeyJwtAuth({ issuer: clientId, subject: clientId, privateKey: jwk, alg });
  return {
    async addClientAuthentication(headers, params, ...rest) {
      await sign(headers, params, ...rest);
      // Optional by RFC 7523, but some authorization servers insist on it.
      params.set('client_id', clientId);
      grants.secrets.add(params.get('client_assertion') ?? '');
    },
  };
}

const needsNoUser = (): never => {
  throw new Error('Client credentials need no browser.');
};

/** Gets a token with no user, by the client's secret or private key. */
export async function useClientCredentials(
  oauth: OAuthConfig,
  grants: GrantStore,
  shared: Shared,
  options: Parameters<typeof auth>[1],
): Promise<void> {
  const provider: OAuthClientProvider = {
    ...shared,
    ...signer(oauth, grants),
    redirectUrl: undefined,
    clientMetadata: { client_name: PRODUCT.name, redirect_uris: [], grant_types: ['client_credentials'] },
    prepareTokenRequest: (scope) => new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }),
    tokens: () => undefined,
    saveTokens: (tokens) => grants.update({ tokens, scope: options.scope }),
    redirectToAuthorization: needsNoUser,
    saveCodeVerifier: needsNoUser,
    codeVerifier: needsNoUser,
  };
  await auth(provider, options).catch((error: unknown) => {
    if (!(error instanceof OAuthError)) throw error;
    const said = error.message && error.message !== error.code ? `${error.code}, ${error.message}` : error.code;
    const advice = "Check the config's oauth, and that its client may use client credentials.";
    throw new Error(`The authorization server answered: ${said}. ${advice}`, { cause: error });
  });
}
