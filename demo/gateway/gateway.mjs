import { EventEmitter, once } from 'node:events';
import { fileURLToPath } from 'node:url';
import express from 'express';
import { serveRecords } from 'mcp-inspector-elements/records';
import { historyOf, refusal } from './history.mjs';
import { issueToken, revokeToken, userOf, USERS } from './logins.mjs';

const RECENT_MS = 10_000;

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const cookieOf = (request) => /(?:^|; )gateway=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];

function requestOf({ query }) {
  try {
    return JSON.parse(query.request ?? '{}');
  } catch {
    throw refusal(400, 'The request must be JSON.');
  }
}

/** Where a developer's agent reads the flags, and proposes fixes. */
const recordsRoute = (db, changed) => async (request, response) => {
  const user = await userOf(db, /^Bearer (.+)/.exec(request.headers.authorization ?? '')?.[1], 'agent');
  if (!user) throw refusal(401, 'This needs an agent token, from the Flagged page.');
  const { method, headers, originalUrl, body } = request;
  const handle = serveRecords(historyOf(db, user, () => changed(user.tenant)));
  const answer = await handle(new Request(new URL(originalUrl, 'http://localhost'), { method, headers, body }));
  response
    .status(answer.status)
    .set(Object.fromEntries(answer.headers))
    .send(await answer.text());
};

function api(db) {
  // With several processes, carry these over PostgreSQL's LISTEN and NOTIFY.
  const events = new EventEmitter().setMaxListeners(0);
  const changedAt = new Map();
  const changed = (tenant) => {
    changedAt.set(tenant, Date.now());
    events.emit(`changed ${tenant}`);
  };
  const routes = express.Router();
  routes.use((_request, response, next) => (response.set('cache-control', 'no-store'), next()));
  routes.all('/records', express.raw({ type: '*/*' }), recordsRoute(db, changed));
  routes.use(express.json());

  const logOut = async (request) => {
    await revokeToken(db, cookieOf(request));
    events.emit(`logout ${cookieOf(request)}`);
  };
  routes.post('/login', async (request, response) => {
    const user = USERS.find(({ name }) => name === request.body?.name);
    if (!user) throw refusal(400, 'There is no such user.');
    await logOut(request);
    response
      .cookie('gateway', await issueToken(db, user, 'browser'), { httpOnly: true, sameSite: 'strict' })
      .json(user);
  });
  routes.post('/logout', async (request, response) => {
    await logOut(request);
    response.clearCookie('gateway').json(null);
  });
  routes.get('/me', async (request, response) =>
    response.json((await userOf(db, cookieOf(request), 'browser')) ?? null),
  );
  routes.use(async (request, _response, next) => {
    const user = await userOf(db, cookieOf(request), 'browser');
    // Tabs share the cookie. One that still shows the last user must neither read nor write as the next.
    if (!user || user.name !== request.query.user) throw refusal(401, 'Sign in first.');
    Object.assign(request, { user, history: historyOf(db, user, () => changed(user.tenant)) });
    next();
  });

  for (const [path, method] of Object.entries({
    calls: 'listCalls',
    sessions: 'listSessions',
    stats: 'stats',
    facets: 'facets',
  }))
    routes.get(`/${path}`, async (request, response) =>
      response.json(await request.history[method](requestOf(request))),
    );
  routes.get('/calls/:id', async ({ history, params }, response) => response.json(await history.getCall(params.id)));
  routes.put('/calls/:id/review', async ({ history, params, body = {} }, response) => {
    await history.saveReview(params.id, body.review, body);
    response.json(null);
  });
  routes.post('/agent-token', async ({ user }, response) => {
    if (!user.mayReview) throw refusal(403, 'A viewer may not connect an agent.');
    response.json(await issueToken(db, user, 'agent'));
  });
  routes.get('/changes', (request, response) => {
    const listeners = [
      [`changed ${request.user.tenant}`, () => response.writableEnded || response.write('data: changed\n\n')],
      [`logout ${cookieOf(request)}`, () => response.end('data: logout\n\n')],
    ];
    for (const listener of listeners) events.on(...listener);
    response.on('close', () => listeners.forEach((listener) => events.off(...listener)));
    // A change may have come between the page's last read and now, above all if it is reconnecting.
    const mayHaveMissed = request.get('last-event-id') || Date.now() - changedAt.get(request.user.tenant) < RECENT_MS;
    response.type('text/event-stream').write(`retry: 1000\nid: 1\n${mayHaveMissed ? 'data: changed\n' : ''}\n`);
  });
  return routes.use((error, _request, response, _next) => {
    if (!error.status) console.error(error);
    response
      .status(error.status ?? 500)
      .type('text')
      .send(error.status ? error.message : 'The gateway failed. See its log.');
  });
}

/** Serves the dashboard on loopback. */
export async function startGateway(db, port) {
  const server = express()
    .use(({ hostname }, response, next) =>
      ['127.0.0.1', 'localhost'].includes(hostname) ? next() : response.sendStatus(403),
    )
    .use('/api', api(db))
    .use('/elements', express.static(here('../../dist/browser')))
    .use(express.static(here('public')))
    .get(['/calls{/:id}', '/sessions', '/stats', '/flagged'], (_request, response) =>
      response.sendFile('index.html', { root: here('public') }),
    )
    .listen(port, '127.0.0.1');
  await once(server, 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}
