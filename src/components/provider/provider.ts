import { ContextProvider } from '@lit/context';
import { css, type CSSResultGroup, html, type PropertyValues, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { getInspector, type Inspector } from '../../inspector/inspector.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { untracked } from '../../util/signals.js';
import { problemsOf } from '../../inspector/core-services.js';
import { leasedServersOf, type ServerLease } from '../../inspector/servers/leased-servers.js';
import { customElement } from '../base/define.js';
import { inspectorContext, addEventTarget } from '../base/inspector-element.js';
import { RestrictedElement } from '../base/restricted-element.js';

/**
 * Gives the tags inside it a store and, optionally, a server. It shows nothing of its own.
 *
 * @tag mcp-provider
 * @slot - Your layout.
 * @fires {InspectorEventMap['mcp-tool-select']} mcp-tool-select - The user picked a tool.
 * @fires {InspectorEventMap['mcp-session-select']} mcp-session-select - The user picked a session.
 * @fires {InspectorEventMap['mcp-prompt-insert']} mcp-prompt-insert - The user inserted a prompt.
 * @fires {InspectorEventMap['mcp-review']} mcp-review - A rating or a comment was saved.
 * @fires {InspectorEventMap['mcp-telemetry']} mcp-telemetry - Something happened: a refresh, a selection, a call.
 */
@customElement('mcp-provider')
export class McpProvider extends RestrictedElement {
  static override styles: CSSResultGroup = css`
    :host {
      display: contents;
    }
  `;

  /** The URL of a server to connect to. */
  @property() server?: string;
  /** The store's name. Tags and scripts that use one name share everything. */
  @property() store?: string;

  private assigned?: Inspector;
  private readonly context = new ContextProvider(this, { context: inspectorContext, initialValue: getInspector() });
  private current?: Inspector;
  private lease?: ServerLease;
  private removeEventTarget?: Unsubscribe;

  /** The inspector in use. It is always readable; setting it overrides `store`. */
  @property({ attribute: false })
  get inspector(): Inspector {
    return this.assigned ?? getInspector(this.store || undefined);
  }

  set inspector(inspector: Inspector | undefined) {
    this.assigned = inspector;
  }

  override connectedCallback(): void {
    // Before the children ask, so that none of them opens the default store by mistake.
    this.context.setValue(this.inspector);
    super.connectedCallback();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.removeEventTarget?.();
    this.lease?.releaseWhenIdle();
    this.current = this.removeEventTarget = this.lease = undefined;
  }

  protected override willUpdate(changed: PropertyValues): void {
    const { inspector } = this;
    this.context.setValue(inspector);
    if (!this.isConnected) return;
    const isNew = inspector !== this.current;
    this.current = inspector;
    if (isNew) {
      this.removeEventTarget?.();
      this.removeEventTarget = addEventTarget(inspector, this);
    }
    if (isNew || changed.has('server')) untracked(() => this.leaseServer());
  }

  protected override render(): TemplateResult {
    return html`<slot></slot>`;
  }

  private leaseServer(): void {
    const { inspector, server } = this;
    this.lease?.release();
    this.lease = undefined;
    if (!server) return;
    const url = server.replace(/^\/(?!\/)/, `${location.origin}/`);
    try {
      this.lease = inspector.use(leasedServersOf).lease(url);
    } catch (error) {
      inspector.use(problemsOf).report(error);
    }
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-provider': McpProvider;
  }
}
