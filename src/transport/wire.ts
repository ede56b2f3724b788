import { isJSONRPCResponse, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client';
import { oneLine } from '../model/format.js';
import { isObject, jsonInText } from '../model/json.js';
import { asksForInput, failed, type Reply } from '../model/outcome.js';
import type { JsonObject, Outcome } from '../model/types.js';
import { NOT_JSON_RPC } from './failures.js';
import { intercept } from './intercept.js';
import { cutDeepValues, TOO_DEEP } from './limits.js';
import type { Progress, Traffic } from './types.js';

/** Rides on a request's params. A symbol survives the SDK's copying, and its retries after `input_required`. */
export const EXCHANGE = Symbol('exchange');

/** A request whose sender wants the server's reply untouched. */
export interface Exchange {
  headers?: Record<string, string>;
  /** Keep numbers that a double would round, and fail rather than pass on a reply that was cut. */
  exact?: boolean;
  /** The SDK sent the request, and gets a well-formed reply too. */
  shared?: boolean;
  progress?(progress: Progress): void;
  reply(reply: Reply): void;
  /** No usable reply will come. */
  fail(outcome: Outcome): void;
}

/** Follows a request that the SDK sends by itself. `skip` tells the SDK to stop waiting for it. */
export type Follow = (method: unknown, skip: () => void) => Exchange | undefined;

interface Leg {
  id: unknown;
  exchange: Exchange;
  unparsed?: JsonObject;
  /** Nobody waits for the reply, though a late one is still passed on. */
  skipped?: boolean;
}

export const isReply = (message: JsonObject): boolean =>
  !('method' in message) && ('id' in message || 'error' in message);

/**
 * Takes replies from the wire. The SDK rejects a whole list for one malformed tool and a whole result for one
 * unknown block, so it is left the handshake, the envelopes and the server's own requests, and no more.
 */
export class Wire {
  /** By id as text, since some servers send a numeric id back as a string. */
  private readonly legs = new Map<string, Leg>();
  private transport?: Transport;

  constructor(
    private readonly onTraffic: (traffic: Traffic) => void,
    private readonly follow: Follow,
  ) {}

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
  sawText(text: string): boolean {
    if (!this.legs.size) return false;
    const message = jsonInText(text);
    if (!isObject(message)) return !message && this.failUnreadable(text);
    const leg = this.legOf(message);
    if (!leg) return false;
    // The SDK's HTTP transport would drop a malformed reply and leave the call waiting.
    if (!isJSONRPCResponse(message)) return this.take(message);
    if (leg.exchange.exact) leg.unparsed = message;
    return false;
  }

  forget(exchange: Exchange): void {
    for (const [id, leg] of this.legs) if (leg.exchange === exchange) this.legs.delete(id);
  }

  private async send(inner: Transport, message: JsonObject, options: { headers?: object } = {}): Promise<void> {
    const { id, method } = message;
    const { [EXCHANGE]: ours, ...params } = (message.params ?? {}) as { [EXCHANGE]?: Exchange; _meta?: object };
    if (ours?.progress) params._meta = { ...params._meta, progressToken: id };
    const clean = (ours ? { ...message, params } : message) as JSONRPCMessage;
    this.onTraffic({ kind: 'sent', message: clean });
    const skip = (): void => {
      leg.skipped = true;
      this.release(id);
    };
    const exchange = ours ?? this.follow(method, skip);
    if (!exchange) return inner.send(clean, options as object);
    const leg: Leg = { id, exchange };
    this.legs.set(String(id), leg);
    const onRequestStreamEnd = (): void => {
      if (!this.legs.delete(String(id))) return;
      exchange.fail(failed('connection-lost', 'The server closed the response stream without a result.'));
    };
    try {
      await inner.send(clean, { ...options, headers: { ...options.headers, ...exchange.headers }, onRequestStreamEnd });
    } catch (error) {
      this.legs.delete(String(id));
      throw error;
    }
  }

  private legOf(message: JsonObject): Leg | undefined {
    if (!isReply(message)) return undefined;
    if ((message.id ?? null) !== null) return this.legs.get(String(message.id));
    // A server that cannot read a request answers with no id. With one request open, that is the one.
    const open = [...this.legs.values()].filter(({ skipped }) => !skipped);
    return open.length === 1 ? open[0] : undefined;
  }

  /** Ends the request that a broken reply was meant for, such as one that is cut short or holds `NaN`. */
  private failUnreadable(text: string): boolean {
    if (!/^\s*\{/.test(text) || !text.includes('"jsonrpc"') || !/"(result|error)"\s*:/.test(text)) return false;
    // Only an id at either end is the envelope's own.
    const first = /^\s*\{(?:\s*"jsonrpc"\s*:\s*"2.0"\s*,)?\s*"id"\s*:\s*"?([\w-]+)/.exec(text);
    const id = (first ?? /"id"\s*:\s*"?([\w-]+)[^{}]*\}\s*$/.exec(text.slice(-100)))?.[1] ?? '';
    const leg = this.legs.get(id);
    if (!leg) return false;
    this.legs.delete(id);
    this.onTraffic({ kind: 'noise', text });
    leg.exchange.fail(failed('protocol-error', `The server's reply is not valid JSON: ${oneLine(text, 500)}`));
    return true;
  }

  /** Logs a message, and says whether it was ours to keep. */
  private take(parsed: JsonObject): boolean {
    const leg = this.legOf(parsed);
    const message = leg?.unparsed ?? parsed;
    const wasCut = cutDeepValues(message);
    this.onTraffic({ kind: 'received', message });
    if (wasCut) this.onTraffic({ kind: 'error', text: TOO_DEEP });
    if (!leg) return this.takeProgress(message);
    const { id, exchange } = leg;
    this.legs.delete(String(id));
    const suitsSdk = isJSONRPCResponse(parsed) && parsed.id === id;
    if (suitsSdk && asksForInput(message)) return false;
    if (wasCut && exchange.exact) exchange.fail(failed('invalid-output', TOO_DEEP, message.result));
    else if (suitsSdk || !exchange.shared) exchange.reply(message);
    else exchange.fail(failed('protocol-error', `${NOT_JSON_RPC} ${oneLine(JSON.stringify(parsed), 500)}`));
    if (suitsSdk && exchange.shared) return false;
    this.release(id);
    return true;
  }

  /** The SDK hands progress over a moment late, which loses the last report, and adds reports of its own. */
  private takeProgress({ method, params }: JsonObject): boolean {
    if (method !== 'notifications/progress' || !isObject(params)) return false;
    const { progressToken, progress, total, message } = params;
    if (typeof progress !== 'number') return false;
    this.legs.get(String(progressToken))?.exchange.progress?.({
      progress,
      ...(typeof total === 'number' && { total }),
      ...(typeof message === 'string' && { message }),
    });
    return true;
  }

  /** Ends the SDK's wait for an id. An error is the one reply that it accepts for every method. */
  private release(id: unknown): void {
    const reply = { jsonrpc: '2.0', id, error: { code: 0, message: 'Taken from the wire' } };
    this.transport?.onmessage?.(reply as JSONRPCMessage);
  }
}
