import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isLoopback } from '../http/loopback.js';

/** A server that reloads its code in place never closes its port. */
const RELOAD_MS = 1500;
/** How long after a save a build may still restart the server. */
const BUILD_MS = 30_000;

function isListening({ hostname, port, protocol }: URL): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect({ host: hostname.replace(/[[\]]/g, ''), port: +port || (protocol === 'https:' ? 443 : 80) });
    socket.once('error', () => resolve(false));
    socket.once('connect', () => {
      socket.destroy();
      resolve(true);
    });
  });
}

/**
 * After a save, calls `onBack` when an HTTP server is likely to run the new code: once its port has closed and opened
 * again, or has stayed open for a while. In the second case it may be called again. Only a local port is probed.
 */
export async function awaitRestart(url: string, signal: AbortSignal, onBack: () => void): Promise<void> {
  const savedAt = Date.now();
  const isLocal = isLoopback(new URL(url));
  let wasDown = false;
  let hasCalledBack = false;
  for (;;) {
    const isUp = !isLocal || (await isListening(new URL(url)));
    const waited = Date.now() - savedAt;
    if (signal.aborted) return;
    if (isUp && wasDown) return onBack();
    wasDown = !isUp;
    if (isUp && !hasCalledBack && waited >= RELOAD_MS) {
      hasCalledBack = true;
      onBack();
    }
    if (isUp && hasCalledBack && (!isLocal || waited > BUILD_MS)) return;
    await sleep(waited < RELOAD_MS ? 20 : waited < BUILD_MS ? 75 : 500);
  }
}
