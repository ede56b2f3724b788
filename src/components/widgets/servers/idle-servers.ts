import { css, html, type TemplateResult } from 'lit';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { InspectorElement } from '../../base/inspector-element.js';
import { serversOf } from '../../../inspector/servers/servers.js';
import { connectButton } from './server-status.js';

/** Offers to start the servers that are known but not running. Private. */
@customElement('mcpi-idle-servers')
export class IdleServers extends InspectorElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        display: flex;
        flex-flow: row wrap;
        gap: 4px;
        padding: 0 12px;
        overflow: auto;
      }
    `,
  ];

  protected override render(): TemplateResult {
    const idle = this.use(serversOf)
      .within(this.scope)
      .filter(({ value }) => value.status === 'disconnected');
    return html`${idle.map((server) => connectButton(this.inspector, server, '', true))}`;
  }
}
