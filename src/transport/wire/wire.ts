import {
  CLIENT_CAPABILITIES_META_KEY,
  isJSONRPCResponse,
  type JSONRPCMessage,
  type Transport,
} from '@modelcontextprotocol/client';
import { oneLine } from '../../util/format.js';
import { isObject, jsonInText, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { JsonText } from '../../util/json/text.js';
import { asksForInput, failed, type Reply } from '../../model/calls/outcome.js';
import type { Outcome } from '../../model/types.js';
import { NOT_JSON_RPC } from '../connection/failures.js';
import { intercept } from './intercept.js';
import { cutDeepValues, TOO_DEEP } from './limits.js';
import { idKey, isErrorWithoutId, isReply } from './messages.js';
import type { Progress, Traffic } from '../types.js';

/** Holds the `Exchange` in a request's params. A symbol survives the SDK's copying and its `input_required` retries. */
export const EXCHANGE = Symbol('exchange');

/** A request whose sender wants the server's reply untouched. */
export interface Exchange {
  headers?: Record<string, string>;
  /** Declared for this request alone, on 2026-07-28. */
  extensions?: JsonObject;
  /** Left out of the log. */
  isQuiet?: boolean;
  /** The version probe, which an older server is expected to refuse. */
  isProbe?: boolean;
  /** What may explain a timeout. */
  hint?: string;
  /** The questions of its last `input_required`. */
  inputRequests?: unknown;
  beforeRetry?(inputRequests: unknown, inputResponses: unknown): Promise<void>;
  /** Keep the result's text and every digit, and fail rather than pass on a reply that was cut. */
  exact?: boolean;
  /** The SDK sent the request, and gets a well-formed reply too. */
  shared?: boolean;
  /** The server answered `input_required`, and the request has not been sent again yet. Set by `Wire`. */
  isAsking?: boolean;
  progress?(progress: Progress): void;
  reply(reply: Reply): void;
  /** No usable reply will come. */
  fail(outcome: Outcome): void;
}

/** Follows a request that the SDK sends by itself. `skip` tells the SDK to stop waiting for it. */
export type Follow = (method: unknown, skip: () => void) => Exchange | undefined;

/** A request on the wire. An exchange sends a new one after each `input_required`. */
interface PendingRequest {
  id: unknown;
  exchange: Exchange;
  /** The reply behind a placeholder, or its text if it is not JSON. */
  kept?: JsonObject | string;
  /** The text that `kept` was read from. */
  source?: string;
  /** Nobody waits for the reply, though a late one is still passed on. */
  skipped?: boolean;
  /** How many notifications and replies were sent before it. */
  oneWay: number;
  /** An error with no id, which is the reply if no other comes. */
  errorWithoutId?: JsonObject;
}

const isForSdk = (reply: JsonObject, { exchange }: PendingRequest): boolean =>
  (exchange.shared || asksForInput(reply)) && isJSONRPCResponse(reply);

/** JSON-RPC's errors for a request that could not be read, the only ones that may lack an id. */
const UNREADABLE: unknown[] = [-32700, -32600];
/** How long the true reply may still take after such an error. */
const REPLY_GRACE_MS = 2000;

const TAKEN = 'Taken from the wire';
/** An error is the one reply that the SDK accepts for every method. */
const placeholder = (id: unknown): object => ({ jsonrpc: '2.0', id, error: { code: 0, message: TAKEN } });

/** The id in a reply that is cut short or holds `NaN`. Only one at either end is the envelope's own. */
function idOfBrokenReply(text: string): string {
  if (!/^\s*\{/.test(text) || !text.includes('"jsonrpc"') || !/"(result|error)"\s*:/.test(text)) return '';
  const first = /^\s*\{(?:\s*"jsonrpc"\s*:\s*"2.0"\s*,)?\s*"id"\s*:\s*"?([\w-]+)/.exec(text);
  return (first ?? /"id"\s*:\s*"?([\w-]+)[^{}]*\}\s*$/.exec(text.slice(-100)))?.[1] ?? '';
}

/**
 * Intercepts replies before the SDK validates them. It rejects a whole list for one malformed tool and a whole
 * result for one unknown block, so it handles only the handshake, the envelopes and the server's own requests.
 */
export class Wire {
  /** By id as text, since some servers send a numeric id back as a string. */
  private readonly pending = new Map<string, PendingRequest>();
  private transport?: Transport;
  /** Counts the notifications and replies sent, and those that a later error can no longer be about. */
  private readonly oneWay = { sent: 0, settled: 0 };

  constructor(
    private readonly onTraffic: (traffic: Traffic) => void,
    private readonly follow: Follow,
    private readonly note: (text: string) => void,
  ) {}

  wrap(inner: Transport, events: { error(error: Error): void; closed(): void }): Transport {
    return (this.transport = intercept(inner, {
      ...events,
      send: (message, options) => this.send(inner, message, options),
      receive: (message, extra, deliver) => {
        const id = this.pendingFor(message)?.id;
        if (!this.consume(message)) deliver(id === undefined ? message : { ...message, id }, extra);
      },
    }));
  }

  /** See `LinkEvents.text`. A reply that we keep is swapped for a placeholder, which keeps its place in the order. */
  readText(text: string, parsed?: object, requestId?: unknown): string {
    const message = parsed ?? jsonInText(text);
    if (isErrorWithoutId(message)) {
      this.handleErrorWithoutId(message as JsonObject, requestId);
      return JSON.stringify(placeholder(-1));
    }
    const request = isObject(message) ? this.pendingFor(message) : this.pending.get(idKey(idOfBrokenReply(text)));
    if (!request) return text;
    if (isObject(message) && isForSdk(message, request)) return text;
    request.kept = !isObject(message) ? text : request.exchange.exact ? message : (JSON.parse(text) as JsonObject);
    request.source = text;
    return JSON.stringify(placeholder(request.id));
  }

  isAwaited(id: unknown): boolean {
    const request = this.pending.get(idKey(id));
    return Boolean(request && !request.kept);
  }

  forget(exchange: Exchange): void {
    for (const [id, request] of this.pending) if (request.exchange === exchange) this.pending.delete(id);
  }

  private async send(inner: Transport, message: JsonObject, options: { headers?: object } = {}): Promise<void> {
    const { id, method } = message;
    const { [EXCHANGE]: ours, ...params } = (message.params ?? {}) as {
      [EXCHANGE]?: Exchange;
      _meta?: JsonObject;
      inputResponses?: unknown;
    };
    if (ours?.isAsking) await ours.beforeRetry?.(ours.inputRequests, params.inputResponses);
    if (id === undefined || method === undefined) this.oneWay.sent++;
    const capabilities = params._meta?.[CLIENT_CAPABILITIES_META_KEY];
    if (ours?.extensions && isObject(capabilities)) {
      const extensions = { ...(capabilities.extensions as object), ...ours.extensions };
      params._meta = { ...params._meta, [CLIENT_CAPABILITIES_META_KEY]: { ...capabilities, extensions } };
    }
    if (ours?.progress) params._meta = { ...params._meta, progressToken: id };
    const clean = (ours ? { ...message, params } : message) as JSONRPCMessage;
    if (!ours?.isQuiet) this.onTraffic({ kind: 'sent', message: clean });
    const skip = (): void => {
      request.skipped = true;
      this.release(id);
    };
    const exchange = ours ?? this.follow(method, skip);
    if (!exchange) return inner.send(clean, options as object);
    exchange.isAsking = false;
    const request: PendingRequest = { id, exchange, oneWay: this.oneWay.sent };
    this.pending.set(String(id), request);
    const onRequestStreamEnd = (): void => {
      if (request.errorWithoutId) return this.endWithError(request);
      if (!this.pending.delete(String(id))) return;
      exchange.fail(failed('connection-lost', 'The server closed the response stream without a result.'));
    };
    try {
      await inner.send(clean, { ...options, headers: { ...options.headers, ...exchange.headers }, onRequestStreamEnd });
    } catch (error) {
      this.pending.delete(String(id));
      throw error;
    }
  }

  private pendingFor(message: JsonObject): PendingRequest | undefined {
    if (!isReply(message) || isErrorWithoutId(message)) return undefined;
    return (message.id ?? null) === null ? this.onlyPending() : this.pending.get(idKey(message.id));
  }

  private onlyPending(): PendingRequest | undefined {
    const open = [...this.pending.values()].filter(({ skipped }) => !skipped);
    return open.length === 1 ? open[0] : undefined;
  }

  /** A server that cannot read a request answers with no id. So do many that dislike a notification. */
  private handleErrorWithoutId(message: JsonObject, requestId?: unknown): void {
    const isShared = requestId === undefined;
    const request = isShared ? this.onlyPending() : this.pending.get(idKey(requestId));
    this.log(message, undefined, request?.exchange);
    if (!request) return;
    const { exchange } = request;
    exchange.hint = ` It sent an error with no id: ${oneLine(stringifyJson(message.error), 300)}`;
    if (isShared && this.oneWay.settled < this.oneWay.sent) {
      this.oneWay.settled++;
      return this.note('The server seems to answer a notification with an error. Notifications get no answer.');
    }
    request.errorWithoutId = message;
    const mayBeReply = exchange.shared || UNREADABLE.includes((message.error as JsonObject).code);
    if (exchange.isProbe) this.endWithError(request);
    else if (isShared && mayBeReply) setTimeout(() => this.endWithError(request), REPLY_GRACE_MS);
  }

  private endWithError({ id, exchange, errorWithoutId }: PendingRequest): void {
    if (!this.pending.delete(String(id))) return;
    if (!exchange.shared) exchange.reply({ error: errorWithoutId?.error });
    else exchange.fail(failed('protocol-error', `${NOT_JSON_RPC} ${oneLine(stringifyJson(errorWithoutId), 500)}`));
    this.release(id);
  }

  /** Logs a message. Returns true if it was handled here, and is not for the SDK. */
  private consume(parsed: JsonObject): boolean {
    const request = this.pendingFor(parsed);
    if (!request) {
      if (isObject(parsed.error) && parsed.error.message === TAKEN) return true;
      if (isErrorWithoutId(parsed)) return (this.handleErrorWithoutId(parsed), true);
      this.log(parsed);
      return this.handleProgress(parsed);
    }
    const { id, exchange, kept: message = parsed } = request;
    this.pending.delete(String(id));
    this.oneWay.settled = Math.max(this.oneWay.settled, request.oneWay);
    if (isObject(message) && message.id !== id)
      this.note('The server does not send an id back as it got it, which JSON-RPC demands.');
    if (typeof message === 'string') {
      this.onTraffic({ kind: 'noise', text: message });
      exchange.fail(failed('protocol-error', `The server's reply is not valid JSON: ${oneLine(message, 500)}`));
    } else if (this.log(message, request.source, exchange) && exchange.exact)
      exchange.fail(failed('invalid-output', TOO_DEEP, message.result));
    else if (isForSdk(message, request)) {
      if (exchange.shared) exchange.reply(message);
      else Object.assign(exchange, { isAsking: true, inputRequests: (message.result as JsonObject).inputRequests });
      return false;
    } else if (exchange.shared) {
      exchange.fail(failed('protocol-error', `${NOT_JSON_RPC} ${oneLine(stringifyJson(message), 500)}`));
    } else {
      const source = exchange.exact && request.source ? new JsonText(request.source) : undefined;
      const { result, error } = message;
      const errorSource = error ? source?.get('error') : undefined;
      exchange.reply({ result, error, resultText: source?.get('result')?.text, errorSource });
    }
    this.release(id);
    return true;
  }

  /** Says whether the message had to be cut. */
  private log(message: JsonObject, source?: string, { isQuiet, isProbe }: Partial<Exchange> = {}): boolean {
    const wasCut = cutDeepValues(message);
    const isExpected = isProbe && 'error' in message;
    if (!isQuiet)
      this.onTraffic({
        kind: 'received',
        message,
        ...(source && !wasCut && { source }),
        ...(isExpected && { isExpected }),
      });
    if (wasCut) this.onTraffic({ kind: 'error', text: TOO_DEEP });
    return wasCut;
  }

  /** The SDK hands progress over a moment late, which loses the last report, and adds reports of its own. */
  private handleProgress({ method, params }: JsonObject): boolean {
    if (method !== 'notifications/progress' || !isObject(params)) return false;
    const { progressToken, progress, total, message } = params;
    if (typeof progress !== 'number') return false;
    this.pending.get(idKey(progressToken))?.exchange.progress?.({
      progress,
      ...(typeof total === 'number' && { total }),
      ...(typeof message === 'string' && { message }),
    });
    return true;
  }

  /** Ends the SDK's wait for an id. */
  private release(id: unknown): void {
    this.transport?.onmessage?.(placeholder(id) as JSONRPCMessage);
  }
}
