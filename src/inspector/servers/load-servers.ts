type Loaded = typeof import('./held-servers.js');

let loading: Promise<Loaded> | undefined;

/** The code for servers, which a page that only shows a history never needs. Callers go on in the order that they asked. */
export function loadServers(): Promise<Loaded> {
  return (loading ??= import('./held-servers.js').catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}

/** The same, and meanwhile the client, so that connecting takes one round trip. If that fails, the attempt says so. */
export function loadToConnect(): Promise<Loaded> {
  import('../../transport/connection/connection.js').catch(() => undefined);
  return loadServers();
}
