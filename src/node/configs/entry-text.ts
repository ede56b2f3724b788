import { parse } from 'jsonc-parser';
import { existsSync, readFileSync } from 'node:fs';
import { isObject } from '../../util/json/json.js';

/** Changes when a server's entry in a config file does. Where the entry cannot be told apart, it is the whole file. */
export function entryText(file: string, name = ''): string {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const config: unknown = parse(text);
  const servers = isObject(config) ? (config.servers ?? config.mcpServers) : undefined;
  return isObject(servers) ? JSON.stringify(servers[name] ?? '') : JSON.stringify(text);
}
