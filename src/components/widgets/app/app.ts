import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { type AppSession, appStarterOf, type AppSubject } from '../../../inspector/apps/app-session.js';
import { appsOf } from '../../../inspector/apps/apps.js';
import { activeCallsOf } from '../../../inspector/calls/active-calls.js';
import { appUriOf } from '../../../model/definitions/app.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { icon } from '../icons.js';
import { banner } from '../notices.js';
import { contextOf, MAX_HEIGHT, swatches } from './app-context.js';
import { originList, originsPrompt, questionPrompt } from './app-notices.js';
import { appStyles } from './app.styles.js';
import { openSandbox } from './sandbox-frame.js';

/** The height of an app that reports none, and the minimum for one that does. */
const HEIGHT = { usual: 400, least: 40 };

const FIRST_START = html`<p class="muted first-start">
  The app is this server's code, and could pass on what it is shown. Once you start it, this server's apps start by
  themselves.
</p>`;

/** A result in its tool's app. Its children, the plain result, show whenever the app does not. Private. */
@customElement('mcpi-app')
export class App extends InspectorElement {
  static override styles = [baseStyles, appStyles];

  @property({ attribute: false }) subject?: AppSubject;
  @state() private session?: AppSession;
  @query('.stage') private readonly stage!: HTMLElement;
  /** The call for which an automatic start was already considered. */
  private shownId?: string;
  private readonly resizes = new ResizeObserver(() => this.tellContext());

  override connectedCallback(): void {
    super.connectedCallback();
    this.resizes.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.resizes.disconnect();
    this.close();
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    const id = this.subject?.result.call.id;
    if (id === this.shownId || !this.isConnected) return;
    this.shownId = id;
    this.close();
    if (this.isJustMade && this.isTrusted) this.start();
  }

  protected override render(): TemplateResult {
    const { session } = this;
    const isRunning = session?.phase === 'running';
    return html`${this.renderBar()} ${session ? this.renderNotices(session) : this.isTrusted ? nothing : FIRST_START}
      <div class="stage ${isRunning ? 'running' : ''}"></div>
      <slot ?hidden=${isRunning}></slot>${swatches(() => this.tellContext())}`;
  }

  protected override updated(): void {
    const height = this.session?.height ?? HEIGHT.usual;
    this.stage.style.height = `${Math.min(Math.max(height, HEIGHT.least), MAX_HEIGHT)}px`;
  }

  /** The user has just made this call here. A call that was read from the store is another object. */
  private get isJustMade(): boolean {
    if (!this.subject) return false;
    const { result } = this.subject;
    const { server, toolName: name, status, unasked } = result.call;
    return status === 'completed' && !unasked && this.use(activeCallsOf).latestOf({ server, name })?.result === result;
  }

  private get isTrusted(): boolean {
    return this.use(appsOf).trusted.has(this.subject?.server.name ?? '');
  }

  private renderBar(): TemplateResult {
    const { session } = this;
    const isLive = session && session.phase !== 'failed';
    const calls = session?.requests.calls;
    const status =
      session?.phase === 'loading' && !session.answerOrigins
        ? 'Starting…'
        : calls && `${calls} ${calls === 1 ? 'call' : 'calls'} made`;
    return html`<div class="bar">
      <code class="muted clip grow">${appUriOf(this.subject?.tool)}</code>
      <span class="muted clip" role="status">${status || nothing}</span>
      <button class=${isLive ? 'quiet' : ''} @click=${() => (isLive ? this.stop() : this.start())}>
        ${isLive ? html`${icon('close')} Stop app` : html`${icon('play')} Start app`}
      </button>
    </div>`;
  }

  private renderNotices(session: AppSession): TemplateResult {
    const { failure, notes, origins, answerOrigins, phase } = session;
    const [question, ...others] = session.requests.questions;
    const noteList = html`<ul class="facts">
      ${notes.map((note) => html`<li>${note}</li>`)}
    </ul>`;
    const reach = html`${session.areOriginsAllowed ? 'The app may reach:' : 'The app asked for these, and may not reach them:'}
      ${originList(origins)} <button @click=${() => this.askAgain(session)}>Change</button>`;
    return html`<div class="prompts">
        ${answerOrigins ? originsPrompt(origins, answerOrigins) : nothing}
        ${question ? keyed(question, questionPrompt(question, others.length)) : nothing}
      </div>
      ${failure ? banner('error', failure) : nothing}
      ${notes.length ? banner('warning', noteList, () => (session.notes = [])) : nothing}
      ${phase !== 'loading' && Object.keys(origins).length ? banner('info', reach) : nothing}`;
  }

  private start(): void {
    this.close();
    if (!this.subject) return;
    const { emptyPage, trusted } = this.use(appsOf);
    trusted.add(this.subject.server.name);
    this.session = this.use(appStarterOf).start(this.subject, {
      mayExecute: () => this.may('execute'),
      context: () => contextOf(this.renderRoot, this, this.timeZone),
      mount: (app, signal) => openSandbox(this.stage, app, { emptyPage, signal }),
    });
  }

  private stop(): void {
    const { session } = this;
    this.attempt(async () => {
      await session?.stop();
      if (this.session === session) this.close();
    });
  }

  private close(): void {
    this.session?.close();
    this.session = undefined;
  }

  private askAgain(session: AppSession): void {
    session.forgetConsent();
    this.start();
  }

  private tellContext(): void {
    // A hidden view has no width to report.
    if (!this.clientWidth) return;
    this.stage.style.width = `${this.clientWidth}px`;
    this.session?.contextChanged();
  }
}
