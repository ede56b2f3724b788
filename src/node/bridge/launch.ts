import { createHash } from 'node:crypto';
import { messageOf } from '../../util/errors.js';
import { showPage } from '../oauth/show-page.js';
import type { SignInHost } from '../oauth/sign-in.js';
import { type Bridge, type BridgeOptions, startBridge } from './bridge.js';
import { redirectFile } from './redirect-file.js';

// Above the ports that browsers refuse, and below the ones that systems hand out by themselves.
const FIRST_PORT = 20_000;
const PORT_COUNT = 10_000;

/** IndexedDB belongs to an origin, so a project must get the same port every day. */
export function portFor(seed: string): number {
  return FIRST_PORT + (createHash('sha256').update(seed).digest().readUInt32BE() % PORT_COUNT);
}

export interface LaunchOptions extends Omit<BridgeOptions, 'port'> {
  usualPort: number;
  /** A port that the user asked for. There is no fallback from it. */
  port?: number;
  openInBrowser: boolean;
}

const isBusy = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'EADDRINUSE';

async function listen({ usualPort, port, ...options }: LaunchOptions): Promise<Bridge> {
  const consequence =
    `The browser keeps history per port, so this project's sessions and unrated calls show only on port ${usualPort}. ` +
    'Rated records are in the records file and show on any port.';
  try {
    return await startBridge({ ...options, port: port ?? usualPort });
  } catch (error) {
    if (!isBusy(error)) throw error;
    if (port !== undefined)
      throw new Error(`Port ${port} is busy. Free it, or choose another with --port. ${consequence}`);
    const bridge = await startBridge({ ...options, port: 0 });
    console.error(
      `Port ${usualPort} is busy (is the inspector open already?), so ${bridge.port} is used. ${consequence}`,
    );
    return bridge;
  }
}

/** Runs a bridge until the process is told to stop. Only the URL goes to stdout. */
export async function launchBridge(options: LaunchOptions): Promise<void> {
  const signIn: SignInHost = {
    async openBrowser(url) {
      console.error(`A server needs you to sign in: ${url}`);
      if (options.openInBrowser) await showPage(url);
    },
  };
  await options.files
    .removeLeftovers()
    .catch((error: unknown) => console.error(`Cannot remove old temporary files: ${messageOf(error)}`));
  const bridge = await listen({ signIn, ...options });
  const stopped = new Promise((resolve) => ['SIGINT', 'SIGTERM', 'SIGHUP'].map((name) => process.on(name, resolve)));
  console.log(bridge.url);
  if (options.watch?.all) console.error('A save restarts the server, and the open panel reruns what is flagged.');
  console.error(`Syncing records into ${options.files.root}. Press Ctrl+C to stop.`);
  if (options.openInBrowser) await showPage(() => redirectFile(bridge.url));
  await stopped;
  await bridge.close();
}
