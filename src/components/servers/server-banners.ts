import { html, nothing, type TemplateResult } from 'lit';
import type { Server, ServerFault } from '../../inspector/server.js';
import type { Subscribable } from '../../model/emitter.js';
import { baseStyles } from '../shared/base.styles.js';
import { define } from '../shared/define.js';
import { InspectorElement } from '../shared/inspector-element.js';
import { banner } from '../shared/notices.js';

const dismissed = new WeakSet<ServerFault>();

/** Says why a server cannot be used, and offers a way on. Private. */
export class ServerBanners extends InspectorElement {
  static override styles = baseStyles;

  protected override sources(): Subscribable[] {
    return [this.inspector.servers];
  }

  protected override render(): TemplateResult {
    return html`${this.inspector.servers.all.map((server) => this.renderFault(server))}`;
  }

  private renderFault(server: Server): unknown {
    const { status, fault } = server.value;
    if (status !== 'failed' || !fault || dismissed.has(fault)) return nothing;
    const dismiss = (): void => {
      dismissed.add(fault);
      this.requestUpdate();
    };
    const retry = html`<button @click=${() => server.reconnect()}>Try again</button>`;
    return banner(
      'error',
      html`<b>${server.name}</b>
        <pre>${fault.message}</pre>
        ${retry}`,
      dismiss,
    );
  }
}

define('mcp-server-banners', ServerBanners);
