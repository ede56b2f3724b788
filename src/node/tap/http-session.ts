import type { IncomingMessage } from 'node:http';
import { text as readBody } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../util/errors.js';
import type { JsonObject } from '../../util/json/json.js';
import { type HttpClient, isEventStream, isOk, readEvents } from './http-client.js';
import { McpHeaders } from './mcp-headers.js';

const RECONNECT_MS = 1000;
const FAREWELL_MS = 1000;
/** What a server with only the old HTTP+SSE transport answers to a POST on its address. */
const MAYBE_OLD_TRANSPORT = [400, 404, 405];

export class HttpStatusError extends Error {
  override name = 'HttpStatusError';

  constructor(
    readonly status: number,
    readonly body: string,
    /** The request named a session that the server no longer knows. */
    readonly isSessionLost: boolean,
  ) {
    super(`The server answered HTTP ${status}`);
  }
}

export interface SessionEvents {
  /** One message or batch from the server, as it was sent. */
  text(text: string): void;
  /** The stream for messages outside any request broke. With `isFatal`, replies came through it too. */
  streamLost(cause: string, isFatal: boolean): void;
}

export interface Outgoing {
  line: string;
  message: JsonObject;
  signal: AbortSignal;
  /** Whether a reply is still due. */
  isWaiting(): boolean;
}

interface Resumption {
  lastEventId?: string;
  delayMs: number;
}

/** Carries lines to an HTTP server and its messages back, over Streamable HTTP or the old HTTP+SSE. */
export class HttpSession {
  readonly headers = new McpHeaders();
  private listening = new AbortController();
  /** Where the old transport takes messages. */
  private oldEndpoint?: URL;

  constructor(
    private readonly http: HttpClient,
    private readonly events: SessionEvents,
  ) {}

  /** Whether replies come through one shared stream, and so after `post` has resolved. */
  get repliesApart(): boolean {
    return this.oldEndpoint !== undefined;
  }

  /** Resolves when the server's response has ended. */
  async post(outgoing: Outgoing): Promise<void> {
    const { line, message, signal } = outgoing;
    const headers = this.headers.of(message);
    const response = await this.http.send({ method: 'POST', url: this.oldEndpoint, headers, body: line, signal });
    const isHandshake = message.method === 'initialize';
    if (!isOk(response)) {
      const status = response.statusCode ?? 0;
      const body = await readBody(response);
      const mayBeOld = isHandshake && !this.oldEndpoint && MAYBE_OLD_TRANSPORT.includes(status);
      if (mayBeOld && (await this.openOldTransport())) return this.post(outgoing);
      const sessionId = headers['mcp-session-id'];
      throw new HttpStatusError(status, body, status === 404 && !!sessionId && sessionId === this.headers.sessionId);
    }
    if (isHandshake) this.headers.sessionId = response.headers['mcp-session-id']?.toString();
    if (isEventStream(response)) return this.follow(response, outgoing);
    const body = await readBody(response);
    if (response.statusCode !== 202 && !this.oldEndpoint && body.trim()) this.events.text(body);
    if (message.method === 'notifications/initialized' && !this.oldEndpoint) this.listen();
  }

  async close(): Promise<void> {
    this.listening.abort();
    if (!this.headers.sessionId) return;
    const signal = AbortSignal.timeout(FAREWELL_MS);
    (await this.http.send({ method: 'DELETE', headers: this.headers.ofSession, signal })).resume();
  }

  /** Reads a stream, and takes it up again after its last event for as long as something is awaited. */
  private async follow(first: IncomingMessage, outgoing: Pick<Outgoing, 'signal' | 'isWaiting'>): Promise<void> {
    const { signal, isWaiting } = outgoing;
    const resumption: Resumption = { delayMs: RECONNECT_MS };
    for (let response = first; isEventStream(response); response = await this.reopen(resumption, signal)) {
      await this.read(response, resumption).catch((error: unknown) => {
        if (resumption.lastEventId === undefined) throw error;
      });
      if (!isWaiting() || resumption.lastEventId === undefined) return;
    }
  }

  private read(response: IncomingMessage, resumption: Resumption): Promise<void> {
    return readEvents(
      response,
      ({ id, event = 'message', data }) => {
        resumption.lastEventId = id || resumption.lastEventId;
        if (event === 'message' && data) this.events.text(data);
      },
      (delayMs) => (resumption.delayMs = delayMs),
    );
  }

  private async reopen(resumption: Resumption, signal: AbortSignal): Promise<IncomingMessage> {
    await sleep(resumption.delayMs, undefined, { signal });
    return this.openStream(signal, resumption.lastEventId);
  }

  private async openStream(signal: AbortSignal, lastEventId?: string): Promise<IncomingMessage> {
    const headers = { ...this.headers.ofSession, ...(lastEventId && { 'last-event-id': lastEventId }) };
    const response = await this.http.send({ method: 'GET', headers, signal });
    if (!isEventStream(response)) response.resume();
    return response;
  }

  /** Holds the optional stream on which a server speaks outside any request. */
  private listen(): void {
    this.listening.abort();
    const { signal } = (this.listening = new AbortController());
    const resumption: Resumption = { delayMs: RECONNECT_MS };
    const report = (error: unknown): void => void (signal.aborted || this.events.streamLost(messageOf(error), false));
    const hold = async (): Promise<void> => {
      let response = await this.openStream(signal);
      for (; isEventStream(response); response = await this.reopen(resumption, signal)) {
        await this.read(response, resumption).catch(report);
      }
    };
    hold().catch(report);
  }

  /** Resolves with whether the server speaks the old transport, whose first event names where to post. */
  private async openOldTransport(): Promise<boolean> {
    const { signal } = this.listening;
    const response = await this.openStream(signal);
    if (!isEventStream(response)) return false;
    return new Promise((resolve) => {
      const ended = (cause: string): void => {
        if (this.oldEndpoint && !signal.aborted) this.events.streamLost(cause, true);
        resolve(false);
      };
      readEvents(response, ({ event = 'message', data }) => {
        if (event === 'endpoint') this.oldEndpoint = new URL(data, this.http.url);
        else if (event === 'message' && data) this.events.text(data);
        resolve(this.repliesApart);
      }).then(
        () => ended('the server closed it'),
        (error: unknown) => ended(messageOf(error)),
      );
    });
  }
}
