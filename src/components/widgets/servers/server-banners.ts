import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { activeCallsOf } from '../../../inspector/calls/active-calls.js';
import { addedServersOf } from '../../../inspector/servers/added-servers.js';
import { viewRequestsOf } from '../../../inspector/workbench/view-requests.js';
import { type ServerAlert, serverAlertsOf } from '../../../inspector/servers/server-alerts.js';
import type { Server } from '../../../inspector/servers/server.js';
import { stateLost } from '../../../model/servers/locks.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { focusedIn } from '../../base/watching-element.js';
import { serversOf } from '../../../inspector/servers/servers.js';
import { confirmation } from '../confirmation.js';
import { banner } from '../notices.js';
import { causeOf, countdown, FAULT_TITLES, isSigningIn, logLink } from './server-status.js';
import './server-form.js';

const yieldedNotice = (server: Server): TemplateResult =>
  banner('info', html`<p>${stateLost(server.name)} It starts again when you next use it.</p>`, () => {
    server.value = { ...server.value, hasYielded: false };
  });

/** Says why a server cannot be used, and offers a fix. Private. */
@customElement('mcpi-server-banners')
export class ServerBanners extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: none;
      }
      .banner > .grow {
        display: flex;
        flex-wrap: wrap;
        align-items: start;
        gap: 2px 12px;
        padding: 0;
      }
      .grow > :is(p, details) {
        flex: 1 1 260px;
        min-width: 0;
        padding: 3px 0;
      }
      summary {
        cursor: pointer;
      }
      [open] > summary > span {
        display: none;
      }
      pre {
        max-height: 25vh;
        margin-top: 4px;
        overflow: auto;
      }
      .actions {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 4px 6px;
      }
    `,
  ];

  /** It shows only what the user has just asked for, since a line sums up the rest. */
  @property({ attribute: false }) isFolded = false;
  /** The request that this element's own form answers, on a page with no `<mcp-servers>`. */
  @state() private ownForm?: { server?: Server };
  @state() private stopQuestion?: TemplateResult;

  protected override willUpdate(): void {
    this.use(addedServersOf).restore();
  }

  protected override render(): TemplateResult {
    const { inspector, ownForm } = this;
    const servers = inspector.use(serversOf).within(this.scope);
    const alerts = inspector.use(serverAlertsOf).shown.filter(({ server }) => !server || servers.includes(server));
    return html`${this.renderProblem()} ${this.stopQuestion}
      <div ?hidden=${this.isFolded}>
        ${alerts.map((alert) => this.renderAlert(alert, servers.length))}
        ${servers.filter(({ value }) => value.hasYielded).map(yieldedNotice)}
        ${servers.filter(isSigningIn).map((server) => this.renderSignIn(server))}
      </div>
      ${ownForm ? html`<mcpi-server-form .request=${ownForm} @mcpi-close=${() => (this.ownForm = undefined)}></mcpi-server-form>` : nothing}`;
  }

  /** In `<mcp-servers>` where the page has one, and otherwise here. */
  openForm(server?: Server): void {
    const { serverForm } = this.use(viewRequestsOf);
    if (serverForm.isHandled.value) serverForm.request = { server };
    else this.ownForm = { server };
  }

  /** Runs `stop`, but asks first while a call to the server is running. `action` names the button that was pressed. */
  confirmStop(server: Server, action: string, stop: () => unknown): void {
    const tools = new Set(this.use(activeCallsOf).runningOn(server.name));
    const pressed = focusedIn(document) as HTMLElement | null;
    const answer = (confirmed: boolean): void => {
      this.stopQuestion = undefined;
      pressed?.focus();
      if (confirmed) this.attempt(stop);
    };
    const text = `${server.name} has not answered ${[...tools].join(' and ')}. Stopping now may cut a write short.`;
    if (tools.size) this.stopQuestion = confirmation(text, `${action} anyway`, answer);
    else answer(true);
  }

  private renderAlert(alert: ServerAlert, serverCount: number): TemplateResult {
    const { inspector } = this;
    const { server, fault } = alert;
    const openForm = (): void => this.openForm(server);
    const retry = (): void => (fault.list ? void server?.refresh(fault.list, 'forced') : server?.start());
    const canEdit = !server || inspector.use(addedServersOf).entryOf(server);
    const title = html`<b>${`${FAULT_TITLES[fault.kind]}${server ? `: ${server.name}` : ''}.`}</b>`;

    // A crash's output is long. With other servers to use, it must not take their room.
    const cause =
      fault.message.split('\n').length > 2
        ? html`<details ?open=${serverCount < 2}>
            <summary class="clip">${title} <span>${causeOf(fault)}</span></summary>
            <pre tabindex="0">${fault.message}</pre>
          </details>`
        : html`<p>${title} ${fault.message}</p>`;
    return banner(
      server ? 'error' : 'warning',
      html`${cause}
        <div class="actions">
          ${server && !server.missingSecrets ? html`<button @click=${retry}>Try again</button>` : nothing}
          ${canEdit ? html`<button @click=${openForm}>${server ? 'Edit URL and headers' : 'Add a server'}</button>` : nothing}
          ${logLink(inspector, fault)} ${server ? countdown(server) : nothing}
        </div>`,
      () => inspector.use(serverAlertsOf).dismiss(alert),
    );
  }

  private renderSignIn(server: Server): TemplateResult {
    return banner(
      'info',
      html`<p>
          <b>${server.name} is waiting for you to sign in.</b> Use the browser tab that opened, or the address that the
          open command printed.
        </p>
        <div class="actions"><button @click=${() => server.disconnect()}>Cancel sign-in</button></div>`,
    );
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcpi-server-banners': ServerBanners;
  }
}
