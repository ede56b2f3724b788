// Servers that are odd in one way each. `sdks` lists the SDK lines whose own client can use the server.
// `note` is what we say about it. The HTTP ones are for `serveQuirk`; `between` runs between two calls.
import { gzipSync } from 'node:zlib';
import { event, JSON_TYPE, rpcError, STREAM_TYPE } from './servers/quirky.mjs';

const BOTH = [1, 2];
const MODERN = '2026-07-28';
const LOG = { jsonrpc: '2.0', method: 'notifications/message', params: { level: 'info', data: 'hello' } };
const NO_ID = rpcError(null, -32600, 'Invalid Request');

const json =
  (write, type = JSON_TYPE, status = 200) =>
  (exchange) =>
    exchange.response.writeHead(status, type).end(write(exchange.reply));
const stream = (write) => json(write, STREAM_TYPE);
const text = JSON.stringify;
const on = (method, act) => (exchange) =>
  (exchange.message.method ?? exchange.request.method) === method && (act(exchange), true);
const refuse =
  (status, body = '', type) =>
  ({ response }) =>
    response.writeHead(status, type).end(typeof body === 'string' ? body : text(body));
const cut = ({ request }) => request.socket.destroy();
/** The probe is left alone, since the 2.x client gives up on a server that answers it oddly. */
const pastProbe = (send) => (exchange) => (exchange.message.method === 'server/discover' ? json(text) : send)(exchange);
const INITIALIZED = 'notifications/initialized';

export const HTTP_QUIRKS = {
  'nothing odd': { sdks: BOTH, sessions: true, stream: true },
  '2026-07-28 only': { sdks: [2], revision: MODERN },
  '2024-11-05': { sdks: BOTH, revision: '2024-11-05' },

  'ids as strings': { sdks: BOTH, note: /id back/, send: json((reply) => text({ ...reply, id: String(reply.id) })) },
  'ids as "1.0"': {
    sdks: BOTH,
    note: /id back/,
    send: pastProbe(json((reply) => text({ ...reply, id: `${reply.id}.0` }))),
  },
  'ids as 1.0': { sdks: BOTH, send: json((reply) => text(reply).replace(/"id":(\d+)/, '"id":$1.0')) },

  'a reply in a batch': {
    sdks: BOTH,
    note: /batch/,
    revision: '2025-03-26',
    send: json((reply) => text([LOG, reply])),
  },
  'a batch in an event': {
    sdks: [],
    note: /batch/,
    revision: '2025-03-26',
    send: stream((reply) => event([LOG, reply])),
  },
  'a byte order mark': { sdks: BOTH, send: json((reply) => `\ufeff${text(reply)}`) },
  'indented JSON with CRLF': { sdks: BOTH, send: json((reply) => text(reply, null, 2).replaceAll('\n', '\r\n')) },
  'gzip, unasked': {
    sdks: BOTH,
    send: json((reply) => gzipSync(text(reply)), { ...JSON_TYPE, 'content-encoding': 'gzip' }),
  },
  'JSON as text/plain': { sdks: [], send: json(text, { 'content-type': 'text/plain' }) },
  'a content type in capitals': {
    sdks: BOTH,
    send: json(event, { 'content-type': 'Text/Event-Stream; charset=UTF-8' }),
  },
  'events with CRLF and comments': {
    sdks: BOTH,
    send: stream((reply) => `: hi\r\n\r\nevent: message\r\ndata:${text(reply)}\r\n\r\n`),
  },
  'an event on several lines': {
    sdks: BOTH,
    send: stream((reply) => `${text(reply, null, 1).replace(/^/gm, 'data: ')}\n\n`),
  },
  'an event with an empty name': { sdks: BOTH, send: stream((reply) => `event:\n${event(reply)}`) },
  'a last event with no blank line': {
    sdks: [],
    note: /no blank line/,
    send: stream((reply) => `data: ${text(reply)}`),
  },
  'the same, on a stream that stays open': {
    sdks: [],
    note: /no blank line/,
    send: ({ response, reply }) => response.writeHead(200, STREAM_TYPE).write(`data: ${text(reply)}\n`),
  },
  'a stream that stays open after the reply': {
    sdks: BOTH,
    send: ({ response, reply }) => response.writeHead(200, STREAM_TYPE).write(event(reply)),
  },
  'a stream cut inside an event, then resumed': {
    sdks: BOTH,
    first({ request, response, message, reply, state }) {
      if (request.headers['last-event-id'] === 'a') return response.writeHead(200, STREAM_TYPE).end(event(state.owed));
      if (message.method !== 'tools/call') return false;
      state.owed = reply;
      return response
        .writeHead(200, STREAM_TYPE)
        .end(`retry: 20\nid: a\ndata: \n\nid: b\ndata: ${text(reply).slice(0, 40)}`);
    },
  },

  'HTTP 201': { sdks: BOTH, send: json(text, JSON_TYPE, 201) },
  'HTTP 200 for a notification': { sdks: BOTH, first: on(INITIALIZED, refuse(200, 'OK')) },
  'HTTP 204 for a notification': { sdks: BOTH, first: on(INITIALIZED, refuse(204)) },
  'an open stream for a notification': {
    sdks: [1],
    first: on(INITIALIZED, ({ response }) => response.writeHead(200, STREAM_TYPE).write(': hi\n\n')),
  },
  'an error with no id for a notification': {
    sdks: BOTH,
    note: /Invalid Request/,
    first: on(INITIALIZED, refuse(200, NO_ID, JSON_TYPE)),
  },
  'HTTP 400 for a notification': {
    sdks: [],
    note: /notifications\/initialized/,
    first: on(INITIALIZED, refuse(400, NO_ID, JSON_TYPE)),
  },
  'HTTP 202, and replies on the GET stream': {
    sdks: BOTH,
    note: /HTTP 202/,
    stream: true,
    first: (exchange) =>
      /^tools/.test(exchange.message.method) && (refuse(202)(exchange), setTimeout(exchange.push, 50, exchange.reply)),
  },
  'an empty stream, and replies on the GET stream': {
    sdks: BOTH,
    stream: true,
    first: on(
      'tools/call',
      (exchange) => (refuse(200, '', STREAM_TYPE)(exchange), setTimeout(exchange.push, 50, exchange.reply)),
    ),
  },
  'a GET stream with no content type': {
    sdks: BOTH,
    first: ({ request, response, message, reply, push, openStream }) =>
      request.method === 'GET'
        ? openStream(response, {})
        : message.method === 'tools/call' && (push(reply), response.writeHead(202).end()),
  },
  ...Object.fromEntries(
    [400, 404, 500].map((status) => [
      `HTTP ${status} for GET`,
      { sdks: BOTH, sessions: true, first: on('GET', refuse(status)) },
    ]),
  ),
  'a web page for GET': { sdks: BOTH, first: on('GET', refuse(200, '<h1>Hi</h1>', { 'content-type': 'text/html' })) },
  'GET is cut off': { sdks: BOTH, first: on('GET', cut) },
  'GET is never answered': { sdks: BOTH, first: on('GET', () => {}) },
  'GET works only once': {
    sdks: BOTH,
    sessions: true,
    first: on('GET', (exchange) =>
      (exchange.state.hadGet ? refuse(404) : refuse(200, 'retry: 1\n\n', STREAM_TYPE))(
        exchange,
        (exchange.state.hadGet = true),
      ),
    ),
    between: ({ requests }, until) => until(() => requests.filter(({ method }) => method === 'GET').length > 1),
  },
  'HTTP 404 for a method that it declares': {
    sdks: BOTH,
    sessions: true,
    capabilities: { tools: {}, logging: {} },
    first: on('logging/setLevel', ({ response, reply }) => response.writeHead(404, JSON_TYPE).end(text(reply))),
  },
  'silence for a method that it declares': {
    sdks: BOTH,
    capabilities: { tools: {}, logging: {} },
    first: on('logging/setLevel', () => {}),
  },
  'HTTP 404 for the probe': { sdks: BOTH, first: on('server/discover', refuse(404)) },
  ...Object.fromEntries(
    [401, 403, 500, 502].map((status) => [
      `HTTP ${status} for the probe`,
      { sdks: [1], first: on('server/discover', refuse(status)) },
    ]),
  ),
  'HTTP 202 for the probe': { sdks: [1], first: on('server/discover', refuse(202)) },
  'the probe is cut off': { sdks: [1], first: on('server/discover', cut) },
  'an error with no id for the probe': { sdks: [1], first: on('server/discover', refuse(200, NO_ID, JSON_TYPE)) },

  'a firewall that wants a User-Agent': {
    sdks: BOTH,
    first: (exchange) => !exchange.request.headers['user-agent'] && refuse(403)(exchange),
  },
  'a Content-Length is required': {
    sdks: BOTH,
    first: (exchange) =>
      exchange.message.method && !exchange.request.headers['content-length'] && refuse(411)(exchange),
  },
  'the protocol version is required': {
    sdks: BOTH,
    first: (exchange) =>
      /^tools/.test(exchange.message.method) &&
      exchange.request.headers['mcp-protocol-version'] !== '2025-11-25' &&
      refuse(400)(exchange),
  },
  'a redirect to a trailing slash': {
    sdks: BOTH,
    first: (exchange) => exchange.request.url === '/mcp' && refuse(308, '', { location: '/mcp/' })(exchange),
  },

  'a session id that changes': {
    sdks: [1],
    note: /changed the session id/,
    first({ request, response, message, state }) {
      if (!/^(initialize|tools)/.test(message.method)) return false;
      if (message.method !== 'initialize' && request.headers['mcp-session-id'] !== state.current)
        return response.writeHead(404).end();
      response.setHeader('mcp-session-id', (state.current = `id-${state.messages.length}`));
      return false;
    },
  },
  'a session id that comes late': {
    sdks: [1],
    first({ request, response, message }) {
      if (message.method === INITIALIZED) response.setHeader('mcp-session-id', 'late');
      return (
        /^tools/.test(message.method) && request.headers['mcp-session-id'] !== 'late' && response.writeHead(400).end()
      );
    },
  },
  'later session ids that mean nothing': {
    sdks: [2],
    sessions: true,
    first: ({ response }) => void response.setHeader('mcp-session-id', 'junk'),
  },

  'a stateless server restarts': { sdks: BOTH, between: (server) => server.restart() },
  'a 2026-07-28 server restarts': { sdks: [2], revision: MODERN, between: (server) => server.restart() },
  'an HTTP+SSE server restarts': { sdks: BOTH, sse: true, between: (server) => server.restart() },

  'stray events': {
    sdks: BOTH,
    send: stream(
      (reply) =>
        `event: ping\ndata: {}\n\n${['hello', '{}', LOG, { ...reply, id: 987 }, reply, reply].map(event).join('')}`,
    ),
  },
  'an error with no id before the reply': {
    sdks: BOTH,
    send: pastProbe(({ response, reply }) => {
      response.writeHead(200, STREAM_TYPE).write(event(NO_ID));
      setTimeout(() => response.end(event(reply)), 50);
    }),
  },
  "a ping with the request's own id": {
    sdks: BOTH,
    send: pastProbe(stream((reply) => event({ jsonrpc: '2.0', id: reply.id, method: 'ping' }) + event(reply))),
  },

  'HTTP+SSE': { sdks: BOTH, sse: true },
  ...Object.fromEntries(
    [200, 403, 500].map((status) => [
      `HTTP+SSE, with HTTP ${status} for a POST to the stream's URL`,
      {
        sdks: BOTH,
        sse: true,
        first: (exchange) =>
          exchange.message.method && exchange.request.url === '/mcp' && refuse(status, 'No')(exchange),
      },
    ]),
  ),
  'HTTP+SSE that streams on POST too': {
    sdks: BOTH,
    note: /answers a POST with/,
    sse: true,
    first: ({ request, response, openStream }) => request.url === '/mcp' && openStream(response),
  },
  'HTTP+SSE with a silent stream on POST': {
    sdks: BOTH,
    sse: true,
    first: ({ request, response, message }) =>
      message.method && request.url === '/mcp' && (response.writeHead(200, STREAM_TYPE).write(': hi\n\n'), true),
  },
  'HTTP+SSE whose endpoint answers with an open stream': {
    sdks: [1],
    sse: true,
    first({ request, response, reply, push }) {
      if (request.url !== '/messages') return false;
      response.writeHead(200, STREAM_TYPE).write(': hi\n\n');
      return !reply || push(reply) || true;
    },
  },
  'HTTP+SSE with an error with no id for a notification': {
    sdks: BOTH,
    sse: true,
    first: on(INITIALIZED, (exchange) => (refuse(202)(exchange), exchange.push(NO_ID))),
  },
};

/** `lines` gives what answers a message; a number among them is a pause in milliseconds. */
export const STDIO_QUIRKS = {
  'ids as strings': {
    sdks: BOTH,
    note: /id back/,
    lines: (_message, reply) => [reply && { ...reply, id: String(reply.id) }],
  },
  'CRLF, blank lines and noise': {
    sdks: BOTH,
    lines: (_message, reply) => ['', 'Listening…', '[1, 2]', reply && `${text(reply)}\r`],
  },
  'a reply in a batch': {
    sdks: [],
    note: /batch/,
    revision: '2025-03-26',
    lines: (_message, reply) => [reply && [LOG, reply]],
  },
  'an error with no id for each notification': {
    sdks: BOTH,
    note: /answer a notification/,
    lines: ({ method }, reply) => (reply ? [method === 'tools/list' && 2200, reply] : [100, NO_ID]),
  },
  'an error with no id during a call': {
    sdks: BOTH,
    lines: ({ method }, reply) => (method === 'tools/call' ? [NO_ID, 100, reply] : [reply]),
  },
  'stray and repeated replies': {
    sdks: BOTH,
    lines: (_message, reply) => (reply ? [{ ...reply, id: 987 }, LOG, reply, reply] : []),
  },
};
