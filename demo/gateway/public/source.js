/** Hears `signed-out`, with the user's name, when the backend no longer knows them. */
export const backend = new EventTarget();
const signOut = (name) => backend.dispatchEvent(new CustomEvent('signed-out', { detail: name }));

/** A request names the user whom this tab shows, and is refused if the cookie is another's by now. */
export async function api(path, { user = '', request, method, body, signal } = {}) {
  const query = new URLSearchParams({ user, ...(request && { request: JSON.stringify(request) }) });
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`/api/${path}?${query}`, { method, headers, body: JSON.stringify(body), signal }).catch(
    (cause) => {
      throw signal?.aborted ? cause : new Error('The gateway cannot be reached.', { cause });
    },
  );
  if (response.status === 401) signOut(user);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** A browser opens only six connections to a host. So one tab holds the stream, and tells the others. */
function subscribe(user, onChange) {
  const name = `changes for ${user}`;
  const [tabs, stopped] = [new BroadcastChannel(name), new AbortController()];
  const { signal } = stopped;
  const hear = (news) => (news === 'logout' ? signOut(user) : onChange());
  const tell = (news) => {
    tabs.postMessage(news);
    hear(news);
  };
  tabs.onmessage = ({ data }) => hear(data);
  const listen = () =>
    new Promise((release) => {
      const stream = new EventSource(`/api/changes?${new URLSearchParams({ user })}`);

      stream.onmessage = ({ data }) => tell(data);

      // It reconnects by itself, unless it is refused. A read then finds out why.
      stream.onerror = () => stream.readyState === EventSource.CLOSED && tell('changed');
      signal.addEventListener('abort', () => release(stream.close()));
    });
  navigator.locks
    .request(name, { signal }, () => signal.aborted || listen())
    .catch((error) => signal.aborted || reportError(error));
  return () => {
    stopped.abort();
    tabs.close();
  };
}

/** The history, as this user may use it. Without `saveReview`, no tag offers to rate. */
export function sourceFor({ name: user, mayReview }) {
  const ask =
    (path) =>
    ({ signal, ...request }) =>
      api(path, { user, request, signal });
  const pathOf = (id) => `calls/${encodeURIComponent(id)}`;
  return {
    listCalls: ask('calls'),
    listSessions: ask('sessions'),
    stats: ask('stats'),
    facets: ask('facets'),
    getCall: (id, { signal }) => api(pathOf(id), { user, signal }),
    saveReview: mayReview
      ? (id, review, { previous }) => api(`${pathOf(id)}/review`, { user, method: 'PUT', body: { review, previous } })
      : undefined,
    subscribe: (onChange) => subscribe(user, onChange),
  };
}
