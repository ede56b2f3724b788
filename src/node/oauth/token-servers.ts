import type { FetchLike } from '@modelcontextprotocol/client';
import { isObject, jsonInText } from '../../util/json/json.js';
import type { OAuthConfig } from '../servers/server-config.js';

const METADATA = /\/\.well-known\/(oauth-authorization-server|openid-configuration)/;

const formEncoded = (text: string): string => new URLSearchParams({ text }).toString().slice('text='.length);
const base64 = (text: string): string => Buffer.from(text).toString('base64');

/** RFC 8414 lets a server that serves no users leave out what the SDK demands. None of that is used with no browser. */
async function completed(response: Response): Promise<Response> {
  const metadata = jsonInText(await response.clone().text());
  if (!isObject(metadata)) return response;
  const unused = {
    authorization_endpoint: metadata.token_endpoint,
    jwks_uri: metadata.token_endpoint,
    response_types_supported: [],
    subject_types_supported: [],
    id_token_signing_alg_values_supported: [],
  };
  return Response.json({ ...unused, ...metadata });
}

/** The SDK's requests to an authorization server, as those that keep to the RFCs need them. */
export const forTokenServers =
  (
    fetchFn: FetchLike,
    { clientId = '', clientSecret = '' }: OAuthConfig,
    secrets: Set<string>,
    hasBrowser: boolean,
  ): FetchLike =>
  async (url, init) => {
    const headers = new Headers(init?.headers);
    const [raw, encoded] = [`${clientId}:${clientSecret}`, [clientId, clientSecret].map(formEncoded).join(':')];
    // RFC 6749 form-encodes both halves, and the SDK does not. Some servers follow the SDK, so they get a second try.
    if (raw !== encoded && headers.get('authorization') === `Basic ${Buffer.from(raw, 'latin1').toString('base64')}`) {
      secrets.add(base64(encoded));
      headers.set('authorization', `Basic ${base64(encoded)}`);
      const response = await fetchFn(url, { ...init, headers });
      if (response.ok || !(await response.clone().text()).includes('invalid_client')) return response;
    }
    const response = await fetchFn(url, init);
    return response.ok && !hasBrowser && METADATA.test(String(url)) ? completed(response) : response;
  };
