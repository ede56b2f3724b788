import { resolve } from 'node:path';
import { messageOf } from '../../model/errors.js';
import { aName, anArray, aString, expect, Fields } from '../../model/fields.js';
import { parseJsonFile } from '../../model/json-syntax.js';
import { readText } from '../node-files.js';
import { UsageError } from '../usage.js';
import type { ServerConfig } from './server-config.js';

function strings(fields: Fields | undefined): Record<string, string> | undefined {
  return fields && Object.fromEntries(Object.keys(fields.raw).map((key) => [key, fields.required(key, aString)]));
}

function readServer(name: string, fields: Fields, root: string): ServerConfig {
  const url = fields.optional('url', aName);
  if (url !== undefined) return { name, url, headers: strings(fields.child('headers')) };
  const args = fields.optional('args', anArray) ?? [];
  return {
    name,
    command: fields.required('command', aName),
    args: args.map((arg, index) => expect(arg, aString, `${fields.pathOf('args')}[${index}]`)),
    env: strings(fields.child('env')),
    cwd: resolve(root, fields.optional('cwd', aString) ?? '.'),
  };
}

/** The servers of an MCP config, under `servers` or `mcpServers`. */
export async function readConfig(file: string, root: string): Promise<ServerConfig[]> {
  try {
    const text = await readText(file);
    if (text === undefined) throw new Error('there is no such file');
    const config = new Fields(parseJsonFile(text), '');
    const servers = config.child('servers') ?? config.child('mcpServers');
    if (!servers) throw new Error('it has neither "servers" nor "mcpServers"');
    return Object.entries(servers.raw).map(([name, entry]) =>
      readServer(name, new Fields(entry, servers.pathOf(name)), root),
    );
  } catch (cause) {
    throw new UsageError(`Cannot read ${file}: ${messageOf(cause)}.`, { cause });
  }
}
