import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

const REDIRECT_URI = 'http://127.0.0.1/callback';
const HEADERS = {
  'content-type': 'text/plain; charset=utf-8',
  'x-content-type-options': 'nosniff',
  connection: 'close',
};

/** Where the browser comes back to after a sign-in. It listens on loopback, for one sign-in only. */
export interface Callback {
  port: number;
  url: string;
  /** Only a request that brings this back counts. */
  state: string;
  answer: Promise<URLSearchParams>;
  close(): void;
}

/** `redirectUri` gives the host name and the path. Browsers find `localhost` at 127.0.0.1. */
export async function listenForCallback(port: number, redirectUri = REDIRECT_URI): Promise<Callback> {
  const { hostname, pathname } = new URL(redirectUri);
  // As written, since `URL` would add a slash and the authorization server compares exactly.
  const path = redirectUri.replace(/^http:\/\/[^/]+/, '');
  const state = randomBytes(24).toString('base64url');
  const http = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    http.on('request', ({ url = '' }, response) => {
      const params = new URLSearchParams(url.startsWith(`${pathname}?`) ? url.slice(pathname.length) : '');
      if (params.get('state') !== state) {
        return void response.writeHead(400, HEADERS).end('This is not the sign-in that the inspector is waiting for.');
      }
      response.on('close', () => resolve(params));
      response.writeHead(200, HEADERS).end('You can close this tab and go back to the inspector.');
    });
  });
  await once(http.listen(port, '127.0.0.1'), 'listening');
  const bound = (http.address() as AddressInfo).port;
  return {
    port: bound,
    url: `http://${hostname}:${bound}${path}`,
    state,
    answer,
    close() {
      http.close();
      http.closeAllConnections();
    },
  };
}
