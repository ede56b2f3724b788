import type { Fields } from '../../util/json/fields.js';
import { isObject } from '../../util/json/json.js';

/** Gemini CLI takes `httpUrl` before `url`. */
export const URL_KEYS = ['httpUrl', 'url', 'serverUrl'];

/** Our name for each OAuth setting, and then what other programs call it. */
export const OAUTH_KEYS = {
  clientId: ['clientId', 'CLIENT_ID', 'client_id'],
  clientSecret: ['clientSecret', 'CLIENT_SECRET', 'client_secret'],
  privateKey: ['privateKey'],
  privateKeyFile: ['privateKeyFile'],
  algorithm: ['algorithm'],
  grantType: ['grantType', 'grant_type'],
  clientMetadataUrl: ['clientMetadataUrl'],
  authServerMetadataUrl: ['authServerMetadataUrl'],
  callbackPort: ['callbackPort', 'callback_port'],
  redirectUri: ['redirectUri'],
  scopes: ['scopes'],
};

/** Keys for either kind of server. Those after `enabled` are only descriptive. */
const ANY_SERVER = ['type', 'dev', 'disabled', 'enabled', 'name', 'title', 'description', 'version', 'gallery'];

const HONOURED = {
  // Codex's `env_vars` names what a server inherits, and ours inherit everything.
  stdio: [...ANY_SERVER, 'command', 'args', 'cwd', 'env', 'envFile', 'env_vars'],
  http: [
    ...ANY_SERVER,
    ...URL_KEYS,
    'headers',
    'http_headers',
    'env_http_headers',
    'bearer_token_env_var',
    'oauth',
    'auth',
    'scopes',
  ],
  oauth: ['enabled', ...Object.values(OAUTH_KEYS).flat()],
};

const CONSEQUENCES = new Map([
  ['sandboxEnabled', 'The server runs with no sandbox.'],
  ['headersHelper', 'That command is not run: put what it prints in "headers".'],
]);

/** What the user must know of ignored keys, beyond their names. */
export const consequencesOf = (keys: string[]): string[] => keys.flatMap((key) => CONSEQUENCES.get(key) ?? []);

const isEmpty = (value: unknown): boolean => !value || (typeof value === 'object' && !Object.keys(value).length);
const isComment = (key: string): boolean => /^(\/\/|[$_]comment)/.test(key);

/** The keys of an entry that have no effect here. */
export function ignoredKeys({ raw }: Fields, kind: 'stdio' | 'http'): string[] {
  const ignored = (table: unknown, honoured: string[], prefix = ''): string[] =>
    Object.entries(isObject(table) ? table : {})
      .filter(([key, value]) => !honoured.includes(key) && !isComment(key) && !isEmpty(value))
      .map(([key]) => prefix + key);
  const nested = kind === 'http' ? ['oauth', 'auth'] : [];
  return [
    ...ignored(raw, HONOURED[kind]),
    ...ignored(raw.dev, ['watch'], 'dev.'),
    ...nested.flatMap((key) => ignored(raw[key], HONOURED.oauth, `${key}.`)),
  ];
}
