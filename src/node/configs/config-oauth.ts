import { resolve } from 'node:path';
import { messageOf } from '../../util/errors.js';
import type { Fields } from '../../util/json/fields.js';
import { isObject } from '../../util/json/json.js';
import { readText } from '../node-files.js';
import { readPrivateKey } from '../oauth/private-key.js';
import { OAUTH_KEYS } from './config-keys.js';
import type { OAuthConfig } from '../servers/server-config.js';

/** Fills in the variables of the value at `key`. */
type ReadValue = (value: unknown, key: string) => Promise<string>;

const isLocal = (url: string): boolean => /^http:\/\/(localhost|127\.0\.0\.1)(:\d+)?(\/|$)/.test(url);

type Given = Partial<Record<keyof typeof OAUTH_KEYS, string>>;

/** Checks the settings for client credentials, and gives the private key if there is one. `path` names their table. */
async function privateKeyOf(given: Given, path: string, folder: string): Promise<string | undefined> {
  const { clientId, clientSecret, privateKeyFile, grantType } = given;
  if (grantType && grantType !== 'client_credentials' && grantType !== 'authorization_code') {
    throw new Error(`${path}.grantType must be "client_credentials" or "authorization_code"`);
  }
  if (given.privateKey && privateKeyFile) throw new Error(`${path} has both a privateKey and a privateKeyFile`);
  // People put the key itself here by mistake, and the next error would quote it.
  if (privateKeyFile && /-----|^\s*\{/.test(privateKeyFile)) {
    throw new Error(`${path}.privateKeyFile holds a key, not a path. Call it privateKey`);
  }
  const file = privateKeyFile && resolve(folder, privateKeyFile);
  const key = file ? await readText(file) : given.privateKey || undefined;
  if (file && key === undefined) throw new Error(`${path}.privateKeyFile names ${file}, which does not exist`);
  if (key !== undefined && grantType === 'authorization_code') {
    throw new Error(`${path} has a private key, which works only with client credentials`);
  }
  if ((key !== undefined || grantType === 'client_credentials') && !(clientId && (key ?? clientSecret) !== undefined)) {
    throw new Error(`${path} needs a clientId, and a clientSecret or a private key, for client credentials`);
  }
  try {
    if (key !== undefined) readPrivateKey(key);
  } catch (error) {
    throw new Error(`${path}.${file ? 'privateKeyFile' : 'privateKey'} ${messageOf(error)}`, { cause: error });
  }
  return key;
}

/** An entry's sign-in settings: `oauth`, Cursor's `auth`, and Codex's `scopes` beside them. */
export async function readOAuth(
  fields: Fields,
  read: ReadValue,
  folder: string,
  usualRedirect?: string,
): Promise<OAuthConfig | undefined> {
  const { oauth, auth, scopes } = fields.raw;
  const key = isObject(oauth) || !isObject(auth) ? 'oauth' : 'auth';
  const table = fields.raw[key];
  if (!isObject(table) && !scopes) return undefined;
  const written: Record<string, unknown> = { scopes, ...(isObject(table) && table) };
  const given: Given = {};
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
  const privateKey = await privateKeyOf(given, fields.pathOf(key), folder);
  return {
    ...given,
    ...(privateKey && { privateKey }),
    callbackPort: port === undefined ? undefined : Number(port),
    redirectUri: redirectUri || (isRegistered ? usualRedirect : undefined),
  };
}
