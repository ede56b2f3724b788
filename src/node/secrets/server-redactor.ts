import { redactor } from '../../model/secrets/redactor.js';
import type { Settings } from '../../model/secrets/classify-settings.js';
import type { Redact } from '../../model/servers/redact.js';
import { splitCredentials } from '../../transport/links/credentials.js';
import { secretsInKey } from '../oauth/private-key.js';
import type { ServerConfig } from '../servers/server-config.js';
import { envFileSettings } from './env-files.js';

/** An agent passes its config's `env` as our own environment, and a config's variables are filled in from it. */
export function settingsOf(config: ServerConfig): Settings {
  const { secrets = [], root } = config;
  const inherited = process.env;
  const inFiles = envFileSettings(root, [config]);
  if (!('url' in config)) {
    return { named: [...Object.entries(config.env ?? {}), ...inFiles], args: config.args, inherited, secrets };
  }
  const { url, headers = {}, oauth } = config;
  // A password in the URL travels as a Basic header, and may be quoted in that form.
  const basic = new URL(url).password && splitCredentials(url, {}).headers.get('authorization');
  const { clientId, clientSecret = '', privateKey } = oauth ?? {};
  const clientBasic = clientSecret && Buffer.from(`${clientId}:${clientSecret}`).toString('base64');
  const known = [...secrets, basic ?? '', clientSecret, clientBasic, ...(privateKey ? secretsInKey(privateKey) : [])];
  return { named: [...Object.entries(headers), ...inFiles], url, inherited, secrets: known };
}

/** It reads the `.env` files as they are now, so each start of a server needs a new one. */
export const redactorFor = (config: ServerConfig, tokens?: () => string[]): Redact =>
  redactor(settingsOf(config), tokens);
