import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { launchBridge, portFor } from '../bridge/launch.js';
import { panelSite } from '../bridge/panel-site.js';
import { asKept, SERVER_OPTIONS, serversFor } from '../servers/server-options.js';
import { parseCommandLine, projectFiles, ROOT_OPTION, UsageError, wholeNumber } from '../usage.js';
import type { WatchOptions } from '../watch/watched-servers.js';
import type { ServerConfig } from '../servers/server-config.js';

/** A path beside the built command, which is `dist/node/`. */
const built = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

function watchOptions(isAsked = false, patterns: string[] = []): WatchOptions {
  const missing = patterns.find((path) => !existsSync(path) && !/^!|[*?{[]/.test(path));
  if (missing !== undefined) throw new UsageError(`--watch-path names "${missing}", which does not exist.`);
  return patterns.length ? { all: true, paths: { folder: process.cwd(), patterns } } : { all: isAsked };
}

export async function run(args: string[]): Promise<number> {
  const line = parseCommandLine(args, {
    ...ROOT_OPTION,
    ...SERVER_OPTIONS,
    port: { type: 'string' },
    'no-open': { type: 'boolean' },
    watch: { type: 'boolean' },
    'watch-path': { type: 'string', multiple: true },
  });
  const port = wholeNumber('--port', line.values.port, 65_535);
  const files = projectFiles(line.values.root);
  const watch = watchOptions(line.values.watch, line.values['watch-path']);
  const readServers = async (): Promise<ServerConfig[]> => asKept(await serversFor(line, files.root), line, files.root);
  const servers = await readServers();
  if (!servers.length) {
    console.error('No server was named or found, so the sample is used. Try your own with: open -- node server.js');
    servers.push({ command: process.execPath, args: [built('sample-server.js')] });
  }
  const site = await panelSite(built('../browser'), files);
  await launchBridge({
    files,
    servers,
    readServers,
    site,
    port,
    watch,
    usualPort: portFor(files.id),
    openInBrowser: !line.values['no-open'],
  });
  return 0;
}
