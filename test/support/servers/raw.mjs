import { text as readText } from 'node:stream/consumers';
import { serveHttp } from './http.mjs';

const tool = (name, inputSchema = { type: 'object' }) => ({ name, inputSchema });

/** Lists of tools, as a function from a page's cursor to that page. */
const LISTS = {
  plain: () => ({ tools: [tool('reply')] }),
  'empty-cursor': (cursor) =>
    cursor === undefined
      ? { tools: [tool('a')], nextCursor: '' }
      : { tools: [tool(cursor ? 'c' : 'b')], ...(!cursor && { nextCursor: 'last' }) },
  '70-pages': (cursor = '1') => ({
    tools: [tool(`t${cursor}`)],
    ...(cursor < 70 && { nextCursor: String(+cursor + 1) }),
  }),
  'stuck-cursor': (cursor) => ({ tools: cursor ? [] : [tool('a')], nextCursor: 'again' }),
  'broken-page': (cursor) => (cursor ? { tools: 'none' } : { tools: [tool('a')], nextCursor: 'next' }),
  'empty-cursor-as-end': () => ({ tools: [tool('a')], nextCursor: '' }),
  'numeric-cursor': () => ({ tools: [tool('a')], nextCursor: 2 }),
  'no-array': () => ({}),
  faulty: () => ({
    tools: [
      tool('loose', { type: 'object', properties: { x: true } }),
      tool('empty', {}),
      { description: 'No name' },
      tool('twin'),
      tool('twin'),
      tool('__proto__'),
    ],
  }),
};

/**
 * A server with no SDK, so that it can say anything. Returns the texts that answer one request's text.
 *
 * Its tool `reply` sends each of `arguments.texts` as it is, after putting the request's id in place of `$ID`.
 * `mirror` answers with the request's own text, and `big` with `arguments.bytes` of text.
 *
 * `revision` is the one that it speaks, `list` a key of LISTS, and `probe: 'ignore'` leaves the version probe
 * unanswered. `initialize` replaces the reply to that request, with `$ID` as above.
 */
export function rawReplies(requestText, { revision = '2025-11-25', list = 'plain', probe, initialize } = {}) {
  const { id, method, params } = JSON.parse(requestText);
  if (id === undefined || !method) return [];
  const isModern = revision >= '2026';
  const literal = (text) => text.replaceAll('$ID', JSON.stringify(id));
  const reply = (body) => [JSON.stringify({ jsonrpc: '2.0', id, ...body })];
  const result = (value) => reply({ result: { ...(isModern && { resultType: 'complete' }), ...value } });
  const capabilities = { tools: {} };

  if (method === 'server/discover' && probe === 'ignore') return [];
  if (method === 'server/discover' && isModern) {
    return result({ supportedVersions: [revision], capabilities, ttlMs: 0, cacheScope: 'private' });
  }
  if (method === 'initialize' && initialize) return [literal(initialize)];
  if (method === 'initialize' && !isModern) {
    return result({ protocolVersion: revision, capabilities, serverInfo: { name: 'raw', version: '0' } });
  }
  if (method === 'tools/list') return result(LISTS[list](params?.cursor));
  if (method !== 'tools/call') return reply({ error: { code: -32601, message: 'Method not found' } });
  if (params.name === 'reply') return params.arguments.texts.map(literal);
  const text = params.name === 'big' ? 'x'.repeat(params.arguments.bytes) : requestText;
  return result({ content: [{ type: 'text', text }] });
}

/**
 * The raw server over HTTP. Takes the options of `rawReplies` and `serveHttp`, and `stream` to answer in events.
 * A call's `arguments.http` sets its response's `status` and content `type`, and `cut` breaks the connection.
 */
export function serveRaw(t, options = {}) {
  async function handle(request, response) {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const body = await readText(request);
    const { id, method, params } = JSON.parse(body);
    if (id === undefined) return response.writeHead(202).end();
    if (method === 'server/discover' && options.probe === 'ignore') return;
    const usualType = options.stream ? 'text/event-stream' : 'application/json';
    const { status = 200, type = usualType, cut } = params?.arguments?.http ?? {};
    const texts = rawReplies(body, options);
    const output = texts.map((text) => (type === 'text/event-stream' ? `data: ${text}\n\n` : text)).join('');
    response.writeHead(status, { 'content-type': type });
    if (cut) response.write(`${output} `, () => response.destroy());
    else response.end(output);
  }
  return serveHttp(t, handle, options);
}
