import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { BRIDGE_ROUTES, type Launch } from '../../model/servers/bridge-protocol.js';
import { messageOf } from '../../util/errors.js';
import { answerFileRequest } from '../file-requests.js';
import type { SignInHost } from '../oauth/sign-in.js';
import { type NodeFiles, RefusedError } from '../node-files.js';
import type { ServerConfig } from '../servers/server-config.js';
import { SourceHost, type WatchOptions } from '../watch/source-host.js';
import { carriesToken, isOwnOrigin } from './guard.js';
import { ServerSockets } from './server-sockets.js';
import type { Asset, Site } from './site.js';

export interface BridgeOptions {
  files: NodeFiles;
  servers: ServerConfig[];
  site: Site;
  port: number;
  /** Without it, a server that needs a sign-in fails to connect. */
  signIn?: SignInHost;
  watch?: WatchOptions;
}

export interface Bridge {
  port: number;
  /** The page, with the token in its fragment, which browsers do not send. */
  url: string;
  close(): Promise<void>;
}

const HEADERS = {
  'cache-control': 'no-cache',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  // The page connects to any URL that the user adds, so `connect-src` stays open.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; media-src data: blob:; " +
    "worker-src 'self' blob:; frame-src 'self'; connect-src http: https: ws://127.0.0.1:* ws://localhost:*; base-uri 'none'; frame-ancestors 'none'",
};

const pathOf = (request: IncomingMessage): string => request.url?.split('?')[0] ?? '';

function respond(response: ServerResponse, status: number, { type, body, policy }: Asset): void {
  response
    .writeHead(status, { ...HEADERS, ...(policy && { 'content-security-policy': policy }), 'content-type': type })
    .end(body);
}

const plain = (body: string): Asset => ({ type: 'text/plain; charset=utf-8', body });
const asJson = (value: unknown): Asset => ({ type: 'application/json', body: JSON.stringify(value ?? null) });

/** Serves a site on loopback and lends it, and only it, the named servers and the inspector's files. */
export async function startBridge({ files, servers, site, port, signIn, watch }: BridgeOptions): Promise<Bridge> {
  const token = randomBytes(24).toString('base64url');
  const sources = new SourceHost(files.root, servers, { ...watch, signIn, warn: (text) => console.error(text) });
  const launch: Launch = { project: files.describe(), servers: sources.launched };
  const hosted = new Map(sources.hosted.map((server, index) => [`${BRIDGE_ROUTES.server}/${index}`, server]));
  const sockets = new ServerSockets();

  async function route(request: IncomingMessage): Promise<[status: number, Asset]> {
    if (!isOwnOrigin(request)) return [403, plain('The bridge answers only its own page.')];
    const path = pathOf(request);
    const page = site.get(path === '/' ? '/index.html' : path);
    if (page && request.method === 'GET') return [200, page];
    if (!carriesToken(request, token)) return [401, plain("This request lacks this launch's token.")];
    if (path === BRIDGE_ROUTES.launch) return [200, asJson(launch)];
    if (path.startsWith(`${BRIDGE_ROUTES.sourceAge}/`))
      return [200, asJson(await sources.ageOf(Number(path.split('/').at(-1))))];
    if (path !== BRIDGE_ROUTES.files || request.method !== 'POST') return [404, plain('Not found.')];
    return [200, asJson(await answerFileRequest(files, await json(request), servers))];
  }

  const http = createServer((request, response) => {
    route(request).then(
      ([status, body]) => respond(response, status, body),
      (error: unknown) => {
        const isMalformed = error instanceof TypeError || error instanceof SyntaxError;
        respond(response, error instanceof RefusedError ? 403 : isMalformed ? 400 : 500, plain(messageOf(error)));
      },
    );
  });
  http.on('upgrade', (request, stream, head) => {
    const server = hosted.get(pathOf(request));
    const status = !isOwnOrigin(request) ? '403 Forbidden' : !carriesToken(request, token) ? '401 Unauthorized' : '';
    if (pathOf(request) === BRIDGE_ROUTES.watch && !status) return sockets.acceptWatcher(request, stream, head, files);
    if (pathOf(request) === BRIDGE_ROUTES.saves && !status) return sockets.acceptSaves(request, stream, head, sources);
    if (server && !status) return sockets.accept(request, stream, head, server);
    stream.on('error', () => stream.destroy());
    stream.end(`HTTP/1.1 ${status || '404 Not Found'}\r\nConnection: close\r\n\r\n`);
  });
  try {
    await once(http.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    await sources.close();
    throw error;
  }

  const bound = (http.address() as AddressInfo).port;
  return {
    port: bound,
    url: `http://127.0.0.1:${bound}/#token=${token}`,
    async close() {
      http.close();
      http.closeAllConnections();
      await Promise.all([sockets.close(), sources.close()]);
    },
  };
}
