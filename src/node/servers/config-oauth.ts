import type { Fields } from '../../util/json/fields.js';
import { isObject } from '../../util/json/json.js';
import { OAUTH_KEYS } from './config-keys.js';
import type { OAuthConfig } from './server-config.js';

/** Fills in the variables of the value at `key`. */
type ReadValue = (value: unknown, key: string) => Promise<string>;

const isLocal = (url: string): boolean => /^http:\/\/(localhost|127\.0\.0\.1)(:\d+)?(\/|$)/.test(url);

/** An entry's sign-in settings: `oauth`, Cursor's `auth`, and Codex's `scopes` beside them. */
export async function readOAuth(
  fields: Fields,
  read: ReadValue,
  usualRedirect?: string,
): Promise<OAuthConfig | undefined> {
  const { oauth, auth, scopes } = fields.raw;
  const key = isObject(oauth) || !isObject(auth) ? 'oauth' : 'auth';
  const table = fields.raw[key];
  if (!isObject(table) && !scopes) return undefined;
  const written: Record<string, unknown> = { scopes, ...(isObject(table) && table) };
  const given: Partial<Record<keyof typeof OAUTH_KEYS, string>> = {};
  for (const [name, spellings] of Object.entries(OAUTH_KEYS)) {
    const spelling = spellings.find((candidate) => (written[candidate] ?? null) !== null);
    if (!spelling) continue;
    const value = written[spelling];
    const isList = name === 'scopes' && Array.isArray(value) && value.every((scope) => typeof scope === 'string');
    given[name as keyof typeof given] = await read(isList ? value.join(' ') : value, `${key}.${spelling}`);
  }
  const refuse = (name: string, expected: string): never => {
    throw new Error(`${fields.pathOf(key)}.${name} must be ${expected}`);
  };
  const { callbackPort: port, authServerMetadataUrl: metadata, redirectUri } = given;
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65_535)) refuse('callbackPort', 'a port number');
  if (metadata && !(URL.canParse(metadata) && (metadata.startsWith('https://') || isLocal(metadata)))) {
    refuse('authServerMetadataUrl', 'an https URL');
  }
  if (redirectUri && !(URL.canParse(redirectUri) && isLocal(redirectUri))) {
    refuse('redirectUri', 'an http URL on localhost or 127.0.0.1');
  }
  const isRegistered = port !== undefined || given.clientId !== undefined;
  return {
    ...given,
    callbackPort: port === undefined ? undefined : Number(port),
    redirectUri: redirectUri || (isRegistered ? usualRedirect : undefined),
  };
}
