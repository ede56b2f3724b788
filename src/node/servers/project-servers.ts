import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig } from './config-file.js';
import type { ServerConfig } from './server-config.js';

const PROJECT_CONFIGS = ['.vscode/mcp.json', '.mcp.json', '.cursor/mcp.json'];

/** The servers in the project's own MCP configs. Each starts only when it is used. */
export async function projectServers(root: string): Promise<ServerConfig[]> {
  const files = PROJECT_CONFIGS.map((path) => join(root, path)).filter((file) => existsSync(file));
  const servers = (await Promise.all(files.map((file) => readConfig(file, root)))).flat();
  return servers
    .filter((server, index) => servers.findIndex(({ name }) => name === server.name) === index)
    .filter(
      (server) => 'url' in server || ![server.command, ...server.args].join(' ').includes('mcp-inspector-elements'),
    )
    .map((server) => ({ ...server, onDemand: true }));
}
