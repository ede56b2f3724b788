import { findEscaped } from '../../model/secrets/find-escaped.js';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import { finderOf } from '../../model/secrets/spellings.js';
import { classifySettings } from '../../model/secrets/classify-settings.js';
import type { ServerConfig } from '../servers/server-config.js';
import { envFileSettings, testVariables } from './env-files.js';
import { secretlintFindings } from './secretlint.js';
import { settingsOf } from './server-redactor.js';

/** What this machine knows of a project's secrets. Its `.env` files are read anew for each question. */
export function projectSecrets(root: string, servers: ServerConfig[]): SecretsHost {
  return {
    async find(texts) {
      const settings = [{ named: envFileSettings(root, []), inherited: process.env }, ...servers.map(settingsOf)];
      const configured = new Set(settings.flatMap((it) => [...classifySettings(it).secrets]));
      const find = finderOf([...configured]);
      const quoted = texts.flatMap((text) => findEscaped(text, find).map((span) => text.slice(...span)));
      return [...new Set([...quoted, ...(await secretlintFindings(texts.join('\n')))])];
    },
    variables: async () => testVariables(root),
  };
}
