import type { McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import { appUriOf } from '../../model/definitions/app.js';
import type { CallWithBody, Tool } from '../../model/types.js';
import type { Traffic } from '../../transport/types.js';
import { messageOf } from '../../util/errors.js';
import { oneLine } from '../../util/format.js';
import { tracked } from '../../util/signals.js';
import type { Core } from '../core.js';
import type { Server } from '../servers/server.js';
import { service } from '../service.js';
import { type AppHost, type AppLink, linkApp } from './app-bridge.js';
import { type Origins, policyFor, readOrigins } from './app-policy.js';
import { AppRequests } from './app-requests.js';
import { readApp } from './app-resource.js';
import { appsOf } from './apps.js';
import { logOf } from '../log/message-log.js';

const START_SECONDS = 10;
const MAX_NOTES = 5;
const MAX_NOTE_LENGTH = 300;

export interface AppSubject {
  server: Server;
  tool: Tool;
  result: CallWithBody;
}

/** What an app needs of the view that shows it. */
export interface AppStage {
  mayExecute(): boolean;
  /** The theme and the size, as they are now. */
  context(): McpUiHostContext;
  /** Puts the app in a sandbox, which lasts until `signal` aborts. */
  mount(app: { html: string; policy: string }, signal: AbortSignal): Promise<MessagePort>;
}

/** One app, from reading its resource until it is closed. */
export class AppSession {
  @tracked phase: 'loading' | 'running' | 'failed' = 'loading';
  @tracked failure?: string;
  /** The latest things that were blocked or refused, or that the app threw. The log has them all. */
  @tracked notes: string[] = [];
  /** The outside origins that the app declares. */
  @tracked origins: Origins = {};
  @tracked areOriginsAllowed = false;
  /** Set while the app waits for the user to allow or deny those origins. */
  @tracked answerOrigins?: (isAllowed: boolean) => void;
  /** The height that the app asks for. */
  @tracked height?: number;
  readonly uri: string;
  readonly requests: AppRequests;
  private readonly life = new AbortController();
  private link?: AppLink;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly core: Core,
    private readonly subject: AppSubject,
    private readonly stage: AppStage,
  ) {
    this.uri = appUriOf(subject.tool) ?? '';
    this.requests = new AppRequests(core, subject.server, () => stage.mayExecute(), subject.result.call.id);
    this.start().catch((error: unknown) => this.fail(messageOf(error)));
  }

  contextChanged(): void {
    this.link?.setContext(this.stage.context());
  }

  /** Makes the next start ask about the origins again. */
  forgetConsent(): void {
    appsOf(this.core).consents.delete(this.consentKey);
  }

  /** Warns the app first, which only works while its frame is in the page. */
  async stop(): Promise<void> {
    await this.link?.teardown();
    this.close();
  }

  close(): void {
    clearTimeout(this.timer);
    this.life.abort();
    this.answerOrigins = undefined;
    this.link?.close().catch(this.core.report);
    this.link = undefined;
  }

  private get consentKey(): string {
    return JSON.stringify([this.subject.server.name, this.uri, this.origins]);
  }

  private async start(): Promise<void> {
    const { signal } = this.life;
    const { server, tool } = this.subject;
    const { html, csp } = await readApp(server, this.uri, { signal, timeoutMs: this.core.options.timeoutMs });
    const { origins, refusals } = readOrigins(csp, location);
    this.origins = origins;
    for (const refusal of refusals) this.reportProblem(refusal);
    this.areOriginsAllowed = Object.keys(origins).length > 0 && (await this.askAboutOrigins());
    signal.throwIfAborted();
    const allowed = this.areOriginsAllowed ? origins : {};
    const port = await this.stage.mount({ html, policy: policyFor(allowed) }, signal);
    signal.throwIfAborted();
    const silence = `The app has not started: it finished no ui/initialize handshake within ${START_SECONDS} seconds.`;
    // It is left running, since it may only be slow to load its scripts.
    this.timer = setTimeout(() => this.explain(silence), START_SECONDS * 1000);
    const toolInfo = { tool } as McpUiHostContext['toolInfo'];
    // The app would refuse the whole handshake over a tool that has no proper input schema.
    const isSound = tool.inputSchema?.type === 'object';
    this.link = await linkApp(port, this.hostWith(allowed), { ...this.stage.context(), ...(isSound && { toolInfo }) });
  }

  private async askAboutOrigins(): Promise<boolean> {
    const { consents } = appsOf(this.core);
    const isAllowed =
      consents.get(this.consentKey) ?? (await new Promise<boolean>((resolve) => (this.answerOrigins = resolve)));
    this.answerOrigins = undefined;
    consents.set(this.consentKey, isAllowed);
    return isAllowed;
  }

  private hostWith(origins: Origins): AppHost {
    const { server, result } = this.subject;
    return {
      body: result.body,
      origins,
      requests: this.requests,
      forward: async (method, params, signal) =>
        (await server.ready()).connection.request(method, params, { signal, timeoutMs: this.core.options.timeoutMs }),
      log: (traffic) => this.log(traffic),
      reportProblem: (text) => this.reportProblem(text),
      started: () => {
        clearTimeout(this.timer);
        this.failure = undefined;
        this.phase = 'running';
      },
      resized: (height) => (this.height = height),
    };
  }

  /** Under a name of its own, since the app numbers its requests apart from the server's. */
  private log(traffic: Traffic): void {
    const { server, result } = this.subject;
    const origin = { server: `${server.name} app`, sessionId: server.live?.session.id, callId: result.call.id };
    logOf(this.core).add(origin, traffic, (text) => this.redact(text));
  }

  private redact(text: string): string {
    return this.subject.server.live?.connection.redact(text) ?? text;
  }

  private reportProblem(text: string): void {
    if (this.life.signal.aborted) return;
    this.log({ kind: 'error', text });
    const note = oneLine(this.redact(text), MAX_NOTE_LENGTH);
    if (!this.notes.includes(note)) this.notes = [...this.notes, note].slice(-MAX_NOTES);
  }

  private explain(text: string): void {
    this.log({ kind: 'error', text });
    this.failure = text;
  }

  private fail(text: string): void {
    if (this.life.signal.aborted) return;
    this.explain(text);
    this.phase = 'failed';
    this.close();
  }
}

export const appStarterOf = service('appStarter', 'history', (core) => ({
  start: (subject: AppSubject, stage: AppStage): AppSession => new AppSession(core, subject, stage),
}));
