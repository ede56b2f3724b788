import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** A foreign `Host` is DNS rebinding, and a foreign `Origin` is another site's script. */
export function isOwnOrigin({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
  return host !== undefined && hosts.includes(host) && (origin === undefined || origin === `http://${host}`);
}

export function carriesToken({ headers }: IncomingMessage, token: string): boolean {
  const offered = headers.authorization?.replace(/^Bearer /, '') ?? headers['sec-websocket-protocol']?.split(',')[1];
  return offered !== undefined && timingSafeEqual(digest(offered.trim()), digest(token));
}
