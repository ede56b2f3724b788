import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { isObject, markNumbers, withPlainSpelling } from '../../util/json/json.js';
import { intercept } from '../wire/intercept.js';
import { type Link, type LinkEvents, SESSION_FORGOTTEN } from './link.js';

/** A link over a host's own transport, of either SDK line. */
export function transportLink(inner: Transport, events: LinkEvents): Link {
  const transport = intercept(inner, {
    receive: (message, extra, deliver) => deliver(message, extra),
    async send(typed, options) {
      // It may hand objects over as they are, where `1.0` cannot be told from `1`.
      const { params } = typed;
      const message =
        isObject(params) && params.arguments
          ? { ...typed, params: { ...params, arguments: withPlainSpelling(params.arguments) } }
          : typed;
      if (markNumbers(message) !== message) {
        throw new Error('Nothing was sent: on this runtime, the given transport cannot keep all digits of a number.');
      }
      try {
        await inner.send(message as JSONRPCMessage, options);
      } catch (error) {
        // 2.x calls it `status`, and 1.x `code`.
        const { status, code } = error as { status?: unknown; code?: unknown };
        if (inner.sessionId && (status ?? code) === 404) events.lost(SESSION_FORGOTTEN);
        throw error;
      }
    },
  });
  return { transport };
}
