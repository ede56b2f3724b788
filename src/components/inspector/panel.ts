import { html, nothing, type TemplateResult } from 'lit';
import { state } from 'lit/decorators.js';
import type { Server, ServerState } from '../../inspector/server.js';
import type { Subscribable } from '../../model/emitter.js';
import { baseStyles } from '../shared/base.styles.js';
import { define } from '../shared/define.js';
import { icon } from '../shared/icons.js';
import { InspectorElement } from '../shared/inspector-element.js';
import { dot, type DotKind } from '../shared/status-dot.js';
import { storeProblem } from '../shared/store-problem.js';
import { Tooltips } from '../shared/tooltips.js';
// The first view's code comes with the panel's, which saves a round trip.
import '../sync/sync-view.js';
import '../tools/tools-view.js';
import { panelStyles } from './panel.styles.js';
import { type View, VIEWS } from './views.js';

const NAMES = Object.keys(VIEWS) as View[];
const DOTS: Record<ServerState['status'], DotKind> = {
  connected: 'ok',
  connecting: 'busy',
  failed: 'failed',
  disconnected: 'idle',
};

function serverChip(server: Server): TemplateResult {
  const { status } = server.value;
  const action = status === 'disconnected' ? 'Connect' : server.isRestartable ? 'Restart' : 'Reconnect';
  return html`<div class="chip">
    ${dot(DOTS[status], status)}<span class="clip">${server.name}</span>
    <button class="quiet" aria-label="${action} ${server.name}" @click=${() => server.reconnect()}>
      ${icon(status === 'disconnected' ? 'play' : 'rerun')} ${action}
    </button>
  </div>`;
}

/** The body of `<mcp-inspector>`. Private. */
export class Panel extends InspectorElement {
  static override styles = [baseStyles, panelStyles];

  @state() private view: View = 'Tools';
  /** A view stays once it has been shown, so that going back finds it as it was left. */
  private readonly visited = new Set<View>();

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override sources(): Subscribable[] {
    const { servers, core, workbench } = this.inspector;
    return [servers, core.problem, workbench.tool];
  }

  protected override render(): TemplateResult {
    const { servers, workbench } = this.inspector;
    // With several servers the chip follows the selected tool; the rest are under Servers.
    const server = servers.find(workbench.tool.value?.server) ?? servers.all[0];
    this.visited.add(this.view);
    return html`<h1 class="unseen">MCP inspector</h1>
      <div class="bar top">
        <div role="tablist" aria-label="Inspector views" @keydown=${this.onTabKey}>
          ${NAMES.map((name) => this.renderTab(name))}
        </div>
        ${server ? serverChip(server) : nothing}
      </div>
      ${storeProblem(this.inspector, this)}
      <mcp-server-banners></mcp-server-banners><mcp-questions></mcp-questions>

      ${NAMES.map(
        (name) =>
          html`<div
            role="tabpanel"
            id=${name}
            aria-label=${name}
            ?hidden=${name !== this.view}
            @session-shown=${() => this.show('History')}
          >
            ${this.visited.has(name) ? VIEWS[name]() : nothing}
          </div>`,
      )}
      <mcp-sync></mcp-sync>`;
  }

  private renderTab(name: View): TemplateResult {
    const isCurrent = name === this.view;
    return html`<button
      role="tab"
      aria-selected=${isCurrent}
      aria-controls=${name}
      tabindex=${isCurrent ? 0 : -1}
      @click=${() => this.show(name)}
    >
      ${name}
    </button>`;
  }

  private show(view: View): void {
    this.view = view;
    // The focus may be in the view that is about to be hidden.
    this.renderRoot.querySelector<HTMLElement>(`[aria-controls=${view}]`)?.focus();
  }

  private onTabKey(event: KeyboardEvent): void {
    const index = NAMES.indexOf(this.view);
    const next = { ArrowRight: (index + 1) % NAMES.length, ArrowLeft: index - 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    this.show(NAMES.at(next) ?? this.view);
  }
}

define('mcp-panel', Panel);
