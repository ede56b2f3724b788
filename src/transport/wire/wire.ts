import { isJSONRPCResponse, type JSONRPCMessage, type Transport } from '@modelcontextprotocol/client';
import { oneLine } from '../../util/format.js';
import { isObject, jsonInText, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { asksForInput, failed, type Reply } from '../../model/calls/outcome.js';
import type { Outcome } from '../../model/types.js';
import { NOT_JSON_RPC } from '../connection/failures.js';
import { intercept } from './intercept.js';
import { cutDeepValues, TOO_DEEP } from './limits.js';
import type { Progress, Traffic } from '../types.js';

/** Rides on a request's params. A symbol survives the SDK's copying, and its retries after `input_required`. */
export const EXCHANGE = Symbol('exchange');

/** A request whose sender wants the server's reply untouched. */
export interface Exchange {
  headers?: Record<string, string>;
  /** Keep the result's text and every digit, and fail rather than pass on a reply that was cut. */
  exact?: boolean;
  /** The SDK sent the request, and gets a well-formed reply too. */
  shared?: boolean;
  /** The server answered `input_required`, and the request has not been sent again yet. The wire keeps this. */
  isAsking?: boolean;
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
  /** The reply behind a stand-in, or its text if it is not JSON. */
  kept?: JsonObject | string;
  /** The text that `kept` was read from. */
  source?: string;
  /** Nobody waits for the reply, though a late one is still passed on. */
  skipped?: boolean;
}

export const isReply = (message: JsonObject): boolean =>
  !('method' in message) && ('id' in message || 'error' in message);

const isForSdk = (reply: JsonObject, { id, exchange }: Leg): boolean =>
  (exchange.shared || asksForInput(reply)) && reply.id === id && isJSONRPCResponse(reply);

const TAKEN = 'Taken from the wire';
/** An error is the one reply that the SDK accepts for every method. */
const standIn = (id: unknown): object => ({ jsonrpc: '2.0', id, error: { code: 0, message: TAKEN } });

/** The id in a reply that is cut short or holds `NaN`. Only one at either end is the envelope's own. */
function idOfBrokenReply(text: string): string {
  if (!/^\s*\{/.test(text) || !text.includes('"jsonrpc"') || !/"(result|error)"\s*:/.test(text)) return '';
  const first = /^\s*\{(?:\s*"jsonrpc"\s*:\s*"2.0"\s*,)?\s*"id"\s*:\s*"?([\w-]+)/.exec(text);
  return (first ?? /"id"\s*:\s*"?([\w-]+)[^{}]*\}\s*$/.exec(text.slice(-100)))?.[1] ?? '';
}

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

  /** See `LinkEvents.text`. A reply that we keep is swapped for a stand-in, which keeps its place in the order. */
  sawText(text: string, parsed?: object): string {
    if (!this.legs.size) return text;
    const message = parsed ?? jsonInText(text);
    const leg = isObject(message) ? this.legOf(message) : this.legs.get(idOfBrokenReply(text));
    if (!leg) return text;
    if (isObject(message) && isForSdk(message, leg)) return text;
    leg.kept = !isObject(message) ? text : leg.exchange.exact ? message : (JSON.parse(text) as JsonObject);
    leg.source = text;
    return JSON.stringify(standIn(leg.id));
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
    exchange.isAsking = false;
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

  /** Logs a message, and says whether it was ours to keep. */
  private take(parsed: JsonObject): boolean {
    const leg = this.legOf(parsed);
    if (!leg) {
      if (isObject(parsed.error) && parsed.error.message === TAKEN) return true;
      this.log(parsed);
      return this.takeProgress(parsed);
    }
    const { id, exchange, kept: message = parsed } = leg;
    this.legs.delete(String(id));
    if (typeof message === 'string') {
      this.onTraffic({ kind: 'noise', text: message });
      exchange.fail(failed('protocol-error', `The server's reply is not valid JSON: ${oneLine(message, 500)}`));
    } else if (this.log(message, leg.source) && exchange.exact)
      exchange.fail(failed('invalid-output', TOO_DEEP, message.result));
    else if (isForSdk(message, leg)) {
      if (exchange.shared) exchange.reply(message);
      else exchange.isAsking = true;
      return false;
    } else if (exchange.shared) {
      exchange.fail(failed('protocol-error', `${NOT_JSON_RPC} ${oneLine(stringifyJson(message), 500)}`));
    } else {
      const resultText = exchange.exact && leg.source ? new JsonText(leg.source).get('result')?.text : undefined;
      exchange.reply({ result: message.result, error: message.error, resultText });
    }
    this.release(id);
    return true;
  }

  /** Says whether the message had to be cut. */
  private log(message: JsonObject, source?: string): boolean {
    const wasCut = cutDeepValues(message);
    this.onTraffic({ kind: 'received', message, ...(source && !wasCut && { source }) });
    if (wasCut) this.onTraffic({ kind: 'error', text: TOO_DEEP });
    return wasCut;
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

  /** Ends the SDK's wait for an id. */
  private release(id: unknown): void {
    this.transport?.onmessage?.(standIn(id) as JSONRPCMessage);
  }
}
