// The loopback pages that the browser and the fetch server visit.
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

const DAY_MS = 86_400_000;
const html = (title, body) => [
  'text/html',
  `<!doctype html><html><head><title>${title}</title><link rel="icon" href="data:,"></head><body>${body}</body></html>`,
];
const shelf = '<ul><li>Kettle, 24.50</li><li>Teapot, 18.00</li><li>Strainer, 3.25</li></ul>';

const PAGES = {
  '/robots.txt': () => ['text/plain', 'User-agent: *\nDisallow: /private\n'],
  '/shop': () => html('Tea shop', `<h1>Tea shop</h1>${shelf}<p>Open since 2019-04-01.</p><button>Order</button>`),
  '/status': () => {
    const checked = new Date().toLocaleString('en-US', { dateStyle: 'medium', timeStyle: 'short', timeZone: 'UTC' });
    const request = `req_${randomBytes(4).toString('hex')}`;
    return html('Status', `<h1>Status</h1><p>Checked ${checked}</p><p>7 of 8 workers are up (request ${request})</p>`);
  },
  '/noisy': () => html('Noisy', `<h1>Stock</h1>${shelf}<script>console.error('Stock feed 3 is late')</script>`),
  '/quote.json': () => [
    'application/json',
    JSON.stringify({
      quote: randomUUID(),
      customer: '5b0e7c1a-93d4-4f6b-8a21-c7e5d09f3b64',
      total: 45.75,
      validUntil: new Date(Date.now() + DAY_MS).toISOString(),
      due: '2031-03-01T09:00:00Z',
    }),
  ],
  '/headers.txt': () => [
    'text/plain',
    `HTTP/1.1 200 OK\ndate: ${new Date().toUTCString()}\nlast-modified: Mon, 01 Apr 2019 08:00:00 GMT\ntimeout: 30s\n`,
  ],
};

/** Gives the site's origin. */
export async function serveSite(scope) {
  const server = createServer((request, response) => {
    const page = PAGES[request.url.split('?')[0]];
    const [type, body] = page?.() ?? ['text/plain', 'No such page'];
    response.writeHead(page ? 200 : 404, { 'content-type': `${type}; charset=utf-8` }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scope.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
