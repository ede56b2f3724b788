import { constants } from 'node:buffer';
import { createServer, type IncomingMessage, type Server, STATUS_CODES } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { BRIDGE_PATH, type PageMessage, SOCKET_PROTOCOL } from '../../host/protocol.js';
import { messageOf } from '../../util/errors.js';
import type { ProjectHost } from '../hosts/project-host.js';
import { carriesToken, isOwnOrigin } from './guard.js';
import type { Asset, Site } from './site.js';

const HEADERS = {
  'cache-control': 'no-cache',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  // The page connects to any URL that the user adds, so `connect-src` stays open.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; media-src data: blob:; " +
    "worker-src 'self' blob:; frame-src 'self'; connect-src http: https: ws://127.0.0.1:* ws://localhost:*; base-uri 'none'; frame-ancestors 'none'",
};

const plain = (body: string): Asset => ({ type: 'text/plain; charset=utf-8', body });

/** Carries the host protocol on one page's socket. The page's servers stop when it closes. */
function carry(socket: WebSocket, host: ProjectHost): void {
  const fail = (error: unknown): void => {
    console.error(`A page's connection failed: ${messageOf(error)}`);
    socket.terminate();
  };
  socket.on('error', fail);
  const page = host.connect((message) => socket.send(JSON.stringify(message)));
  socket.on('close', page.close);
  socket.on('message', (data) => {
    try {
      page.receive(JSON.parse(String(data)) as PageMessage);
    } catch (error) {
      fail(error);
    }
  });
}

/** An HTTP server that serves a site, and connects only that site's pages to the host. They must bring `token`. */
export function createBridge(site: Site, host: ProjectHost, token: string): { http: Server; close(): void } {
  const sockets = new WebSocketServer({
    noServer: true,
    // One message may hold a whole file.
    maxPayload: constants.MAX_STRING_LENGTH,
    // Naming our protocol keeps the token, which is offered beside it, out of the response.
    handleProtocols: () => SOCKET_PROTOCOL,
  });

  /** 204 admits a request to the socket. */
  function route(request: IncomingMessage): [status: number, Asset] {
    if (!isOwnOrigin(request)) return [403, plain('The bridge answers only its own page.')];
    const path = request.url?.split('?')[0] ?? '';
    const page = site.get(path === '/' ? '/index.html' : path);
    if (page && request.method === 'GET') return [200, page];
    if (!carriesToken(request, token)) return [401, plain("This request lacks this launch's token.")];
    return path === BRIDGE_PATH ? [204, plain('')] : [404, plain('Not found.')];
  }

  const http = createServer((request, response) => {
    const [status, { type, body, policy }] = route(request);
    response
      .writeHead(status, { ...HEADERS, ...(policy && { 'content-security-policy': policy }), 'content-type': type })
      .end(body);
  });
  http.on('upgrade', (request, stream, head) => {
    const [status] = route(request);
    if (status === 204) return sockets.handleUpgrade(request, stream, head, (socket) => carry(socket, host));
    stream.on('error', () => stream.destroy());
    stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
  });
  function close(): void {
    http.close();
    http.closeAllConnections();
    for (const socket of sockets.clients) socket.terminate();
  }
  return { http, close };
}
