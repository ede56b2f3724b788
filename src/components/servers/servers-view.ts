import { css, html, nothing, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { addedServersOf } from '../../inspector/servers/added-servers.js';
import { viewRequestsOf } from '../../inspector/workbench/view-requests.js';
import type { LiveConnection, Server } from '../../inspector/servers/server.js';
import { messageOf } from '../../util/errors.js';
import { formatCount, formatDuration, formatTime, head } from '../../util/format.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { definitionCostsOf } from '../../inspector/servers/definition-costs.js';
import { formatTokens } from '../../model/labels.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { empty } from '../widgets/notices.js';
import { Tooltips } from '../widgets/tooltips.js';
import '../widgets/servers/server-banners.js';
import '../widgets/servers/server-form.js';
import {
  connectButton,
  countdown,
  FAULT_TITLES,
  logLink,
  nearestBanners,
  serverDot,
  statusOf,
} from '../widgets/servers/server-status.js';
import { live as liveValue } from 'lit/directives/live.js';
import { REVISIONS } from '../../model/servers/revisions.js';
import { rootsOf } from '../../inspector/servers/roots.js';
import { VisiblePoll } from '../base/visible-poll.js';
import '../widgets/questions/roots-line.js';

const MEASURING = 'Measuring…';
const MAX_INSTRUCTIONS = 20_000;

/** "tools (listChanged), logging" */
function describeCapabilities(capabilities: JsonObject): string {
  const described = Object.entries(capabilities).map(([name, parts]) => {
    const flags = isObject(parts) ? Object.keys(parts).filter((part) => parts[part]) : [];
    return flags.length ? `${name} (${flags.join(', ')})` : name;
  });
  return described.join(', ') || 'None declared';
}

const fact = (term: string, value: unknown): unknown =>
  value
    ? html`<dt class="muted">${term}</dt>
        <dd>${value}</dd>`
    : nothing;

/** The body of `<mcp-servers>`. Private. */
@customElement('mcpi-servers-view')
export class ServersView extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        flex: 1;
        min-height: 0;
        overflow: auto;
      }
      ul {
        list-style: none;
      }
      .bar {
        padding-inline-start: 10px;
      }
      .buttons {
        display: flex;
        flex-wrap: wrap;
        gap: 4px;
        margin-inline-start: auto;
      }
      dl {
        display: grid;
        grid-template-columns: max-content minmax(0, 1fr);
        align-items: baseline;
        gap: 3px 12px;
        padding: 8px 10px;
        border-bottom: var(--_line);
        font-size: var(--_small);
        overflow-wrap: anywhere;
      }
      summary {
        cursor: pointer;
      }
    `,
  ];

  @property({ attribute: false }) showsAlerts = false;
  private readonly latencies = new WeakMap<LiveConnection, string>();

  constructor() {
    super();
    new Tooltips(this);
    new VisiblePoll(this, (isFirst) => {
      const pinged = this.use(serversOf)
        .within(this.scope)
        .filter(({ live }) => live && this.latencies.get(live) !== MEASURING);
      if (isFirst) for (const server of pinged) void this.ping(server);
      return undefined;
    });
  }

  protected override willUpdate(): void {
    for (const server of this.use(serversOf).within(this.scope))
      if (server.live && !this.latencies.has(server.live)) void this.ping(server);
  }

  protected override render(): TemplateResult {
    const servers = this.use(serversOf).within(this.scope);
    const { serverForm } = this.use(viewRequestsOf);
    return html`${this.showsAlerts ? html`<mcpi-server-banners></mcpi-server-banners>` : nothing}
      ${this.renderProblem()}
      ${
        servers.length
          ? html`<ul aria-label="Servers">
              ${repeat(
                servers,
                (server) => server,
                (server) => this.renderServer(server),
              )}
            </ul>`
          : empty('No servers yet. Add one below.')
      }
      <mcpi-server-form
        .request=${serverForm.request}
        @mcpi-close=${() => (serverForm.request = undefined)}
      ></mcpi-server-form>`;
  }

  private renderServer(server: Server): TemplateResult {
    const { inspector } = this;
    const { name, live, value } = server;
    const { info, fault, status } = value;
    const added = inspector.use(addedServersOf);
    const hasRoots = !this.showsAlerts && inspector.use(rootsOf).answerFor(server) !== undefined;
    const action = (label: string, act: () => unknown, isOff = false): TemplateResult =>
      html`<button aria-label="${label} ${name}" aria-disabled=${isOff} @click=${() => isOff || this.attempt(act)}>
        ${label}
      </button>`;
    const stopper = (label: string, stop: () => unknown, isOff = false): TemplateResult =>
      action(label, () => nearestBanners(this.renderRoot)?.confirmStop(server, label, stop), isOff);
    return html`<li>
      <div class="bar">
        ${serverDot(server)}
        <h2 class="clip">${name}</h2>
        <span class="muted" role="status">${statusOf(server)}</span> ${countdown(server)}
        <div class="buttons">
          ${connectButton(inspector, server)}
          ${stopper('Disconnect', () => server.disconnect(), status === 'disconnected')}
          ${
            added.entryOf(server)
              ? [
                  action('Edit', () => (inspector.use(viewRequestsOf).serverForm.request = { server })),
                  stopper('Remove', () => added.remove(server)),
                ]
              : nothing
          }
        </div>
      </div>
      ${hasRoots ? html`<mcpi-roots-line .server=${server} .isFixed=${true}></mcpi-roots-line>` : nothing}
      <dl>
        ${fact(server.isRestartable ? 'Command' : 'Address', html`<code>${[server.label, server.target.hosted?.script].filter(Boolean).join(' ')}</code>`)}
        ${fact('Needs', added.lacksSecrets(server) && 'Its headers or URL secrets again, which are never saved. Connect asks for them.')}
        ${fact('Server', [info?.title ?? info?.name, info?.version].filter(Boolean).join(' '))}
        ${fact('Protocol', this.renderProtocol(server))}
        ${fact('Latency', live && html`<span role="status">${this.latencies.get(live)}</span> ${action('Ping', () => this.ping(server))}`)}
        ${fact('Tools', this.toolsOf(server))} ${fact('Capabilities', info && describeCapabilities(info.capabilities))}
        ${fact(
          'Instructions',
          info?.instructions &&
            html`<details>
              <summary>Show instructions</summary>
              <pre>${head(info.instructions, MAX_INSTRUCTIONS)}</pre>
            </details>`,
        )}
        ${fact('Last error', fault && html`${FAULT_TITLES[fault.kind]}. ${fault.message} <span class="muted">${formatTime(fault.at, this.timeZone)}</span> ${logLink(inspector, fault)}`)}
      </dl>
    </li>`;
  }

  private renderProtocol(server: Server): TemplateResult {
    const { name, target, value } = server;
    const choose = ({ target: select }: Event & { target: HTMLSelectElement }): void => {
      const chosen = select.value;
      // It shows the pin in force until the user has agreed to stop what is running.
      select.value = target.protocol ?? '';
      nearestBanners(this.renderRoot)?.confirmStop(server, 'Reconnect', () => server.pin(chosen || undefined));
    };
    return html`${value.status === 'connected' ? value.info?.protocolVersion : nothing}
      <select aria-label="Protocol revision for ${name}" @change=${choose}>
        ${['', ...REVISIONS].map((revision) => html`<option value=${revision} .selected=${liveValue(revision === (target.protocol ?? ''))}>${revision ? `Only ${revision}` : 'The newest that it speaks'}</option>`)}
      </select>`;
  }

  private toolsOf({ tools: { value } }: Server): string | undefined {
    const tokens = this.use(definitionCostsOf).ofList(value.items);
    return tokens
      ? `${formatCount(value.items.length)}, whose definitions take ${formatTokens(tokens)} tokens`
      : undefined;
  }

  private async ping(server: Server): Promise<void> {
    const { live } = server;
    if (!live) return;
    if (!this.latencies.has(live)) this.latencies.set(live, MEASURING);
    this.latencies.set(live, await server.ping(live).then(formatDuration, messageOf));
    this.requestUpdate();
  }
}
