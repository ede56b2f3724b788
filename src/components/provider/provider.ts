import { ContextProvider } from '@lit/context';
import { css, type CSSResultGroup, html, type PropertyValues, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { getInspector, type Inspector } from '../../inspector/inspector.js';
import type { Server } from '../../inspector/servers/server.js';
import type { Unsubscribe } from '../../util/emitter.js';
import { define } from '../base/define.js';
import { inspectorContext } from '../base/inspector-element.js';
import { telemetryOutlet } from '../base/telemetry-outlet.js';
import { WatchingElement } from '../base/watching-element.js';

/** A tag that is being moved is out of the page for a moment, and keeps its connection. */
const DETACHED_MS = 1000;

/**
 * Gives the tags inside it a store and, optionally, a server. It shows nothing of its own.
 *
 * @tag mcp-provider
 * @slot - Your layout.
 * @fires {InspectorEventMap['mcp-tool-select']} mcp-tool-select - The user picked a tool.
 * @fires {InspectorEventMap['mcp-session-select']} mcp-session-select - The user picked a session.
 * @fires {InspectorEventMap['mcp-prompt-insert']} mcp-prompt-insert - The user inserted a prompt.
 * @fires {InspectorEventMap['mcp-telemetry']} mcp-telemetry - Something happened: a refresh, a selection, a run.
 */
export class McpProvider extends WatchingElement {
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
  private connection?: { inspector: Inspector; server: Server };
  private leaveOutlet?: Unsubscribe;
  private hangUpTimer?: ReturnType<typeof setTimeout>;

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
    clearTimeout(this.hangUpTimer);
    super.connectedCallback();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.leaveOutlet?.();
    this.leaveOutlet = undefined;
    this.hangUpSoon();
  }

  protected override willUpdate(changed: PropertyValues): void {
    const { inspector } = this;
    const isNew = inspector !== this.current;
    this.current = inspector;
    this.context.setValue(inspector);
    if (this.isConnected && (isNew || !this.leaveOutlet)) {
      this.leaveOutlet?.();
      this.leaveOutlet = telemetryOutlet(inspector, this);
    }
    if (isNew || changed.has('server')) this.connectToServer().catch(inspector.core.report);
  }

  protected override render(): TemplateResult {
    return html`<slot></slot>`;
  }

  private hangUpSoon(): void {
    this.hangUpTimer = setTimeout(() => {
      if (this.connection?.inspector.calls.active.length) return this.hangUpSoon();
      this.hangUp();
      this.current = undefined;
    }, DETACHED_MS);
  }

  private hangUp(): void {
    const { connection } = this;
    this.connection = undefined;
    connection?.inspector.servers.remove(connection.server).catch(connection.inspector.core.report);
  }

  private async connectToServer(): Promise<void> {
    const { inspector } = this;
    this.hangUp();
    if (!this.server) return;
    const server = inspector.servers.add({ url: this.server.replace(/^\/(?!\/)/, `${location.origin}/`) });
    this.connection = { inspector, server };
    server.start();
  }
}

define('mcp-provider', McpProvider);

declare global {
  interface HTMLElementTagNameMap {
    'mcp-provider': McpProvider;
  }
}
