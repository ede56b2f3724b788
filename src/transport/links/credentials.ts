import { ConnectionError } from '../../model/servers/connection-error.js';

const invalid = (message: string): ConnectionError => new ConnectionError('unreachable', message, false);

/** Checks a server's URL and headers. `fetch` refuses a URL with a password, so that moves into a header. */
export function splitCredentials(address: string, given: Record<string, string>): { url: URL; headers: Headers } {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw invalid('A server URL must start with http:// or https://.');
  const headers = new Headers();
  for (const [name, value] of Object.entries(given)) {
    try {
      headers.set(name, value);
    } catch {
      // The platform's message would quote the value.
      throw invalid(`The header "${name}" has a character that HTTP does not allow in its name or value.`);
    }
  }
  if (url.username || url.password) {
    const bytes = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_escape, hex: string) =>
      String.fromCharCode(parseInt(hex, 16)),
    );
    if (!headers.has('authorization')) headers.set('authorization', `Basic ${btoa(bytes)}`);
    url.username = url.password = '';
  }
  return { url, headers };
}
