import { importJWK, SignJWT } from 'jose';
import { auth, OAuthError, type OAuthClientProvider } from '@modelcontextprotocol/client';
import { randomUUID } from 'node:crypto';
import { PRODUCT } from '../../model/product.js';
import type { OAuthConfig } from '../servers/server-config.js';
import type { GrantStore } from './grant-store.js';
import { readPrivateKey } from './private-key.js';

type Shared = Pick<OAuthClientProvider, 'clientInformation' | 'saveClientInformation' | 'discoveryState'>;

/** Signs as RFC 7523 says. The SDK's own signer leaves out `kid`, by which a server picks among a client's keys. */
function signer(
  { clientId = '', privateKey, algorithm }: OAuthConfig,
  grants: GrantStore,
): Partial<OAuthClientProvider> {
  if (!privateKey) return {};
  const { jwk, usualAlgorithm, kid } = readPrivateKey(privateKey);
  const alg = algorithm ?? usualAlgorithm;
  return {
    async addClientAuthentication(_headers, params, url, metadata) {
      const assertion = await new SignJWT({ iss: clientId, sub: clientId, aud: String(metadata?.issuer ?? url) })
        .setProtectedHeader({ alg, typ: 'JWT', kid })
        .setJti(randomUUID())
        .setIssuedAt()
        .setExpirationTime('5 minutes')
        .sign(await importJWK(jwk, alg));
      grants.secrets.add(assertion);
      params.set('client_assertion', assertion);
      params.set('client_assertion_type', 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer');
      // Optional by RFC 7523, but some authorization servers insist on it.
      params.set('client_id', clientId);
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
