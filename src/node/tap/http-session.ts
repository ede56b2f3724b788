import { setTimeout as sleep } from 'node:timers/promises';
import { LATE_REPLY_MS, mayBeSse, REPLY_ON_STREAM, STREAMS_ON_POST } from '../../transport/links/http-status.js';
import { eventsOf, isEventStream, type StreamEvent } from '../../transport/links/message-body.js';
import { forgetsSession, SessionId } from '../../transport/links/session.js';
import type { JsonObject } from '../../util/json/json.js';
import type { HttpRequest, ServerHttp } from '../http/server-http.js';
import { McpHeaders } from './mcp-headers.js';

const RECONNECT_MS = 1000;
const TERMINATE_TIMEOUT_MS = 1000;
/** How long a stream may lack the reply to `initialize`, or an endpoint, before the other transport is tried. */
const SILENT_STREAM_MS = 5000;

export class HttpStatusError extends Error {
  override name = 'HttpStatusError';

  constructor(
    readonly status: number,
    readonly body: string,
    /** The request named a session that the server no longer knows. */
    readonly isSessionLost: boolean,
    readonly note?: string,
  ) {
    super(`The server answered HTTP ${status}`);
  }
}

export interface SessionEvents {
  /** A message or batch from the server, as it was sent. `outgoing` is what its response was for. */
  text(text: string, outgoing?: Outgoing): void;
  /** The stream for messages outside any request is gone. `hadReplies` says that replies were awaited on it. */
  streamEnded(hadReplies: (key: string) => boolean): void;
  /** Something odd about the server. */
  note(text: string): void;
  /** Resolves when another message can be taken. */
  ready(): Promise<void> | undefined;
}

export interface Outgoing {
  line: string;
  message: JsonObject;
  /** The ids of its requests. */
  keys: string[];
  signal: AbortSignal;
  /** Whether a reply is still due. */
  isWaiting(): boolean;
}

interface Resumption {
  lastEventId?: string;
  delayMs: number;
}

/** One session with an HTTP server, over Streamable HTTP or the old HTTP+SSE. */
export class HttpSession {
  /** `suspect` follows a sign that the server may have restarted. */
  state: 'ok' | 'suspect' | 'lost' = 'ok';
  private readonly id: SessionId;
  private readonly lifetime = new AbortController();
  /** Whether the server's own event stream is open, once that is known. */
  private listening?: Promise<boolean>;
  private hadStream = false;
  /** The requests whose replies are to come on that stream. */
  private readonly awaitedOnStream = new Set<string>();
  /** Where an HTTP+SSE server takes messages. */
  private sseEndpoint?: URL;

  constructor(
    private readonly http: ServerHttp,
    private readonly events: SessionEvents,
    readonly headers = new McpHeaders(),
  ) {
    this.id = new SessionId(events.note);
  }

  /** Resolves when the server's response has ended, with whether a reply may still come. */
  async post(outgoing: Outgoing): Promise<boolean> {
    if (outgoing.message.method !== 'initialize') return this.deliver(outgoing);
    const attempt = new AbortController();
    const delivered = this.deliver(
      { ...outgoing, signal: AbortSignal.any([outgoing.signal, attempt.signal]) },
      async () => {
        await sleep(SILENT_STREAM_MS, undefined, { ref: false });
        if (outgoing.isWaiting() && !this.sseEndpoint && (await this.openSseTransport())) attempt.abort();
      },
    );
    const [first] = await Promise.allSettled([delivered]);
    const refusal: unknown = first.status === 'rejected' ? first.reason : undefined;
    const isWorthTryingSse = refusal instanceof HttpStatusError ? mayBeSse(refusal.status) && !refusal.note : !refusal;
    const isSse = outgoing.isWaiting() && (this.sseEndpoint || (isWorthTryingSse && (await this.openSseTransport())));
    return isSse ? this.deliver(outgoing) : delivered;
  }

  /** Opens the server's event stream again, if an outage ended it. */
  resume(): void {
    if (this.hadStream && !this.listening) this.listen();
  }

  /** Drops a session that the server has forgotten. */
  abandon(): void {
    this.lifetime.abort();
  }

  async close(): Promise<void> {
    this.abandon();
    if (!this.id.value || this.state === 'lost') return;
    const signal = AbortSignal.timeout(TERMINATE_TIMEOUT_MS);
    await (await this.send({ method: 'DELETE', signal }, this.headers.ofSession)).response.body?.cancel();
  }

  private async send(
    request: Omit<HttpRequest, 'headers'>,
    given: Record<string, string>,
    isHandshake = false,
  ): Promise<{ response: Response; note?: string }> {
    const accept = request.method === 'GET' ? 'text/event-stream' : 'application/json, text/event-stream';
    const headers = new Headers({ accept, ...(request.body && { 'content-type': 'application/json' }), ...given });
    let note: string | undefined;
    const response = await this.id.send(headers, isHandshake, async () => {
      const answer = await this.http.send({ ...request, headers });
      note = answer.note;
      return answer.response;
    });
    return { response, note };
  }

  private async deliver(outgoing: Outgoing, onStream?: () => Promise<void>): Promise<boolean> {
    const { line, message, signal, keys } = outgoing;
    const isHandshake = message.method === 'initialize';
    const isSse = Boolean(this.sseEndpoint);
    try {
      const request = { method: 'POST', url: this.sseEndpoint, body: line, signal };
      const { response, note } = await this.send(request, this.headers.of(message), isHandshake);
      if (!response.ok) throw this.refusal(response.status, await response.text(), isHandshake, note);
      if (isSse || !keys.length) {
        // No reply is expected here, and a server may hold the response open.
        this.readResponse(response, outgoing).catch((error: unknown) => this.interrupted(error, signal));
        return isSse;
      }
      if (isEventStream(response)) void onStream?.();
      await this.readResponse(response, outgoing);
      return outgoing.isWaiting() && (await this.mayReplyOnStream(response, outgoing));
    } catch (error) {
      if (!signal.aborted) this.markSuspect();
      throw error;
    } finally {
      if (message.method === 'notifications/initialized' && !isSse) this.listen();
    }
  }

  private refusal(status: number, body: string, isHandshake: boolean, note?: string): HttpStatusError {
    const hasSession = !isHandshake && Boolean(this.id.value ?? this.sseEndpoint);
    const isLost = hasSession && forgetsSession(status, body);
    if (isLost) this.state = 'lost';
    return new HttpStatusError(status, body, isLost, note);
  }

  private markSuspect(): void {
    if (this.state === 'ok' && this.id.value) this.state = 'suspect';
  }

  private interrupted(error: unknown, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.markSuspect();
    this.events.note(`An event stream was lost: ${this.http.redact((error as Error).message)}`);
  }

  /** Both SDKs take a reply from the server's own event stream too. */
  private async mayReplyOnStream({ status }: Response, { keys }: Outgoing): Promise<boolean> {
    // Some servers send that stream's headers only with its first event.
    if (!(await Promise.race([this.listening, sleep(LATE_REPLY_MS, true, { ref: false })]))) return false;
    if (status !== 202) return sleep(LATE_REPLY_MS, false);
    this.events.note(REPLY_ON_STREAM);
    for (const key of keys) this.awaitedOnStream.add(key);
    return true;
  }

  /** A stream is resumed after its last event for as long as a reply is due. */
  private async readResponse(first: Response, outgoing: Outgoing): Promise<void> {
    if (!isEventStream(first)) {
      const body = await first.text();
      const expectsReply = outgoing.keys.length && !this.sseEndpoint && first.status !== 202;
      if (expectsReply ? body.trim() : body.includes('"jsonrpc"')) this.events.text(body, outgoing);
      return;
    }
    const resumption: Resumption = { delayMs: RECONNECT_MS };
    for (let response = first, failures = 0; response.ok;) {
      await this.read(response, resumption, outgoing).catch((error: unknown) => {
        if (resumption.lastEventId === undefined) throw error;
      });
      if (!outgoing.isWaiting() || resumption.lastEventId === undefined || this.sseEndpoint) return;
      // As the SDKs do, each break gets two attempts.
      const reopen = (): Promise<Response> => this.reopen(resumption, outgoing.signal);
      response = await reopen().then((next) => (next.ok || failures++ ? next : reopen()), reopen);
    }
  }

  private async read(response: Response, resumption: Resumption, outgoing?: Outgoing): Promise<void> {
    for await (const item of this.eventsIn(response)) {
      if ('retry' in item) {
        resumption.delayMs = item.retry;
        continue;
      }
      const { id, event, data } = item;
      resumption.lastEventId = id || resumption.lastEventId;
      if (event === 'message' && data) this.events.text(data, outgoing);
      await this.events.ready();
      const isOpening = /^(initialize|server\/discover)$/.test(String(outgoing?.message.method));
      if (event === 'endpoint' && isOpening && !this.sseEndpoint && !this.id.value)
        return this.events.note(STREAMS_ON_POST);
    }
  }

  private eventsIn({ body }: Response): AsyncIterable<StreamEvent> | never[] {
    // The size limit is the log's. The agent gets whatever the server sends.
    return body ? eventsOf(body, { note: this.events.note, maxBytes: Infinity }) : [];
  }

  private async reopen(resumption: Resumption, signal: AbortSignal): Promise<Response> {
    await sleep(resumption.delayMs, undefined, { signal });
    return this.openStream(signal, resumption.lastEventId);
  }

  private async openStream(signal: AbortSignal, lastEventId?: string): Promise<Response> {
    const headers = { ...this.headers.ofSession, ...(lastEventId && { 'last-event-id': lastEventId }) };
    const { response } = await this.send({ method: 'GET', signal }, headers);
    if (!response.ok) await response.body?.cancel();
    return response;
  }

  /** Keeps open the optional stream for messages outside any request. */
  private listen(): void {
    const { signal } = this.lifetime;
    const resumption: Resumption = { delayMs: RECONNECT_MS };
    const opened = this.openStream(signal);
    const consume = async (): Promise<void> => {
      for (let response = await opened; response.ok; response = await this.reopen(resumption, signal)) {
        this.hadStream = true;
        await this.read(response, resumption).catch((error: unknown) => this.interrupted(error, signal));
        this.markSuspect();
      }
    };
    this.listening = opened.then(
      ({ ok }) => ok,
      () => false,
    );
    void consume()
      .catch((error: unknown) => this.interrupted(error, signal))
      .then(() => {
        this.listening = undefined;
        this.events.streamEnded((key) => this.awaitedOnStream.has(key));
      });
  }

  /** Resolves with whether the server speaks HTTP+SSE, which names where to post in an event. */
  private openSseTransport(): Promise<boolean> {
    const attempt = new AbortController();
    const signal = AbortSignal.any([this.lifetime.signal, attempt.signal]);
    const timer = setTimeout(() => attempt.abort(), 2 * SILENT_STREAM_MS).unref();
    return new Promise((resolve) => {
      let isOpen = false;
      const consume = async (): Promise<void> => {
        const response = await this.openStream(signal);
        for await (const item of isEventStream(response) ? this.eventsIn(response) : []) {
          if ('retry' in item || !item.data) continue;
          if (item.event === 'message') this.events.text(item.data);
          await this.events.ready();
          if (item.event !== 'endpoint') continue;
          this.sseEndpoint = this.http.endpoint(item.data);
          clearTimeout(timer);
          resolve((isOpen = true));
        }
      };
      void consume()
        .catch((error: unknown) => this.interrupted(error, signal))
        .then(() => {
          resolve(false);
          attempt.abort();
          if (!isOpen) return;
          this.state = 'lost';
          this.events.streamEnded(() => true);
        });
    });
  }
}
