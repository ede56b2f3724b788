import { ConnectionError } from '../../model/servers/connection-error.js';
import type { LinkEvents } from './link.js';

/** The address comes from the server's metadata, and any other scheme could start a program or a script. */
export function checkAuthorizationUrl({ protocol }: URL): void {
  if (/^https?:$/.test(protocol)) return;
  const message = `The server's sign-in address starts with "${protocol}". Only http(s) addresses are opened.`;
  throw new ConnectionError('handshake-failed', message);
}

/** A page's auth provider, which is never sent to an unsafe address and may take as long as its user does. */
export function guardProvider<T extends object>(provider: T, events: LinkEvents): T {
  return new Proxy({} as T, {
    get(_guard, key) {
      const member: unknown = Reflect.get(provider, key);
      if (typeof member !== 'function') return member;
      if (key !== 'redirectToAuthorization' && key !== 'onUnauthorized') return member.bind(provider) as unknown;
      return (argument: unknown) => {
        if (argument instanceof URL) checkAuthorizationUrl(argument);
        return events.waitForUser(() => member.call(provider, argument) as unknown);
      };
    },
  });
}
