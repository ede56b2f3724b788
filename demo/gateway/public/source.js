/** Hears `signed-out` when the backend no longer knows the user. */
export const backend = new EventTarget();

export async function api(path, { method, body, signal } = {}) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(`/api/${path}`, { method, headers, body: JSON.stringify(body), signal });
  if (response.status === 401) backend.dispatchEvent(new Event('signed-out'));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** The history, as this user may use it. Without `saveReview`, no tag offers to rate. */
export const sourceFor = (user) => ({
  listCalls: ({ filter, cursor = '', limit, signal }) =>
    api(`calls?${new URLSearchParams({ ...filter, cursor, limit })}`, { signal }),
  getCall: (id, { signal }) => api(`calls/${encodeURIComponent(id)}`, { signal }),
  listSessions: ({ limit, signal }) => api(`sessions?limit=${limit}`, { signal }),
  saveReview: user.mayReview
    ? (id, review) => api(`calls/${encodeURIComponent(id)}/review`, { method: 'PUT', body: review })
    : undefined,
  subscribe(onChange) {
    const changes = new EventSource('/api/changes');
    changes.onmessage = onChange;
    return () => changes.close();
  },
});
