import { isJSONRPCResponse, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client';
import { isObject, jsonInText } from '../model/json.js';
import { asksForInput, type Reply } from '../model/outcome.js';
import type { JsonObject } from '../model/types.js';
import { intercept } from './intercept.js';
import type { Traffic } from './types.js';

/** Rides on a request's params. A symbol survives the SDK's copying, and its retries after `input_required`. */
export const EXCHANGE = Symbol('exchange');

/** One of our requests, which wants the server's reply untouched. */
export interface Exchange {
  headers?: Record<string, string>;
  /** Keep numbers that a double would round. */
  exact: boolean;
  reply(reply: Reply): void;
  streamEnded(): void;
}

interface Leg {
  exchange: Exchange;
  unparsed?: JsonObject;
}

const isReply = (message: JsonObject): boolean => 'id' in message && !('method' in message);

/**
 * Takes replies from the wire. The SDK rejects a whole list for one malformed tool and a whole result for one
 * unknown block, so it is left the handshake, the envelopes and the server's own requests, and no more.
 */
export class Wire {
  private readonly legs = new Map<unknown, Leg>();
  private transport?: Transport;

  constructor(private readonly onTraffic: (traffic: Traffic) => void) {}

  wrap(inner: Transport, events: { error(error: Error): void; closed(): void }): Transport {
    return (this.transport = intercept(inner, {
      ...events,
      send: (message, options) => this.send(inner, message, options),
      receive: (message, extra, deliver) => {
        if (!this.take(message)) deliver(message, extra);
      },
    }));
  }

  /** See `LinkEvents.text`. */
  sawText(text: string): void {
    if (!this.legs.size) return;
    const message = jsonInText(text);
    const leg = isObject(message) && isReply(message) ? this.legs.get(message.id) : undefined;
    if (!leg || !isObject(message)) return;
    // The SDK's HTTP transport would drop a malformed reply and leave the call waiting.
    if (!isJSONRPCResponse(message)) this.take(message);
    else if (leg.exchange.exact) leg.unparsed = message;
  }

  forget(exchange: Exchange): void {
    for (const [id, leg] of this.legs) if (leg.exchange === exchange) this.legs.delete(id);
  }

  private send(inner: Transport, message: JsonObject, options: { headers?: object } = {}): Promise<void> {
    const { [EXCHANGE]: exchange, ...params } = (message.params ?? {}) as { [EXCHANGE]?: Exchange };
    const clean = exchange ? { ...message, params } : message;
    this.onTraffic({ kind: 'sent', message: clean });
    if (!exchange) return inner.send(message as JSONRPCMessage, options as object);
    this.legs.set(message.id, { exchange });
    return inner.send(clean as JSONRPCMessage, {
      ...options,
      headers: { ...options.headers, ...exchange.headers },
      onRequestStreamEnd: () => this.legs.has(message.id) && exchange.streamEnded(),
    });
  }

  /** Logs a message, and says whether it was ours to keep. */
  private take(parsed: JsonObject): boolean {
    const leg = isReply(parsed) ? this.legs.get(parsed.id) : undefined;
    const message = leg?.unparsed ?? parsed;
    this.onTraffic({ kind: 'received', message });
    if (!leg) return false;
    this.legs.delete(parsed.id);
    if (asksForInput(message) && isJSONRPCResponse(parsed)) return false;
    leg.exchange.reply(message);
    // The SDK still waits for this id. An error is the one reply that it accepts for every method.
    const release = { jsonrpc: '2.0', id: parsed.id, error: { code: 0, message: 'Taken from the wire' } };
    this.transport?.onmessage?.(release as JSONRPCMessage);
    return true;
  }
}
