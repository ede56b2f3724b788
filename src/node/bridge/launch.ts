import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../../util/errors.js';
import { plural } from '../../util/format.js';
import { ProjectHost } from '../hosts/project-host.js';
import type { NodeFiles } from '../node-files.js';
import { showPage } from '../oauth/show-page.js';
import type { ServerConfig } from '../servers/server-config.js';
import { hasCode, stopSignal } from '../system.js';
import { FINISH_SECONDS } from '../watch/activity.js';
import type { WatchOptions } from '../watch/watched-servers.js';
import { createBridge } from './bridge.js';
import { redirectFile } from './redirect-file.js';
import type { Site } from './site.js';

// Above the ports that browsers refuse, and below the ones that systems hand out by themselves.
const FIRST_PORT = 20_000;
const PORT_COUNT = 10_000;
/** npx passes on the signal that the terminal has sent already, so one Ctrl+C can arrive twice. */
const SAME_PRESS_MS = 300;

/** IndexedDB belongs to an origin, so a project must get the same port every day. */
export function portFor(seed: string): number {
  return FIRST_PORT + (createHash('sha256').update(seed).digest().readUInt32BE() % PORT_COUNT);
}

export interface LaunchOptions {
  files: NodeFiles;
  servers: ServerConfig[];
  readServers?(): Promise<ServerConfig[]>;
  site: Site;
  watch: WatchOptions;
  usualPort: number;
  /** A port that the user asked for. There is no fallback from it. */
  port?: number;
  openInBrowser: boolean;
}

/** Resolves with the port that it got. */
async function listen(http: Server, { usualPort, port }: LaunchOptions): Promise<number> {
  const listenOn = (wanted: number): Promise<number> =>
    once(http.listen(wanted, '127.0.0.1'), 'listening').then(() => (http.address() as AddressInfo).port);
  const consequence =
    `The browser keeps history per port, so this project's sessions and unrated calls show only on port ${usualPort}. ` +
    'Rated records are in the records file and show on any port.';
  try {
    return await listenOn(port ?? usualPort);
  } catch (error) {
    if (!hasCode(error, 'EADDRINUSE')) throw error;
    if (port !== undefined)
      throw new Error(`Port ${port} is busy. Free it, or choose another with --port. ${consequence}`);
    const other = await listenOn(0);
    console.error(`Port ${usualPort} is busy (is the inspector open already?), so ${other} is used. ${consequence}`);
    return other;
  }
}

/** Runs a bridge until the process is told to stop. Only the URL goes to stdout. */
export async function launchBridge(options: LaunchOptions): Promise<void> {
  const { files, servers, readServers, site, watch, openInBrowser } = options;
  async function openBrowser(url: string): Promise<void> {
    console.error(`A server needs you to sign in: ${url}`);
    if (openInBrowser) await showPage(url);
  }
  await files
    .removeLeftovers()
    .catch((error: unknown) => console.error(`Cannot remove old temporary files: ${messageOf(error)}`));
  const token = randomBytes(24).toString('base64url');
  const host = new ProjectHost(files, { watch, readServers, signIn: { openBrowser }, warn: console.error });
  const { activity } = host;
  host.setServers(servers);
  const bridge = createBridge(site, host, token);
  try {
    // The token is in the fragment, which browsers do not send.
    const url = `http://127.0.0.1:${await listen(bridge.http, options)}/#token=${token}`;
    const stopped = once(stopSignal(), 'abort');
    console.log(url);
    if (watch.all) console.error('A save restarts the server, and the open panel reruns its records and tests.');
    console.error(`Syncing records into ${files.root}. Press Ctrl+C to stop.`);
    if (openInBrowser) await showPage(() => redirectFile(url));
    await stopped;
    if (!activity.runningCalls) return;
    const wait = `Waiting up to ${FINISH_SECONDS} s for ${plural(activity.runningCalls, 'running call')}.`;
    console.error(`${wait} Press Ctrl+C again to stop now, which may cut a write short.`);
    setTimeout(() => process.on('SIGINT', () => activity.stopWaiting.emit()), SAME_PRESS_MS).unref();
  } finally {
    bridge.close();
    await host.close();
  }
}
