import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import express from 'express';
import { getCall, listCalls, listSessions, saveReview } from './history.mjs';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** There are no passwords: a real dashboard puts its own sign-in here. */
const USERS = [
  { name: 'alice', mayReview: true },
  { name: 'bob', mayReview: true },
  { name: 'viewer', mayReview: false },
];

function api(db) {
  const signedIn = new Map();
  const listeners = new Set();
  const tokenOf = (request) => /(?:^|; )gateway=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];
  const routes = express.Router().use(express.json());

  routes.post('/login', (request, response) => {
    const user = USERS.find(({ name }) => name === request.body?.name);
    if (!user) return response.status(400).send('There is no such user.');
    const token = randomUUID();
    signedIn.set(token, user);
    response.cookie('gateway', token, { httpOnly: true, sameSite: 'strict' }).json(user);
  });
  routes.post('/logout', (request, response) => {
    signedIn.delete(tokenOf(request));
    response.clearCookie('gateway').json(null);
  });
  routes.get('/me', (request, response) => response.json(signedIn.get(tokenOf(request)) ?? null));
  routes.use((request, response, next) => {
    request.user = signedIn.get(tokenOf(request));
    return request.user ? next() : response.status(401).send('Sign in first.');
  });

  routes.get('/calls', async ({ query }, response) => response.json(await listCalls(db, query)));
  routes.get('/calls/:id', async ({ params }, response) => response.json(await getCall(db, params.id)));
  routes.get('/sessions', async ({ query }, response) => response.json(await listSessions(db, query)));
  routes.put('/calls/:id/review', async ({ params, body, user }, response) => {
    // The page hides its buttons from a viewer, but only the backend can enforce that.
    if (!user.mayReview) return response.status(403).send('A viewer may not review.');
    if (!['good', 'bad', null].includes(body?.rating) || typeof body.comment !== 'string')
      return response.status(400).send('A review needs a rating (good, bad or null) and a comment.');
    if (!(await saveReview(db, params.id, body, user.name))) return response.status(404).send('There is no such call.');
    response.json(null);
    for (const listener of listeners) listener.write('data: changed\n\n');
  });
  routes.get('/changes', (_request, response) => {
    response.type('text/event-stream').flushHeaders();
    listeners.add(response.on('close', () => listeners.delete(response)));
  });
  return routes.use((error, _request, response, _next) => response.status(error.status ?? 500).send(error.message));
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
    .get(['/calls{/:id}', '/sessions', '/flagged'], (_request, response) =>
      response.sendFile('index.html', { root: here('public') }),
    )
    .listen(port, '127.0.0.1');
  await once(server, 'listening');
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}
