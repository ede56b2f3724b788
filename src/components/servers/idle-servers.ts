import { css, html, type TemplateResult } from 'lit';
import type { Subscribable } from '../../util/emitter.js';
import { baseStyles } from '../base/base.styles.js';
import { define } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { connectButton } from './server-status.js';

/** Offers to start the servers that are known but not running. Private. */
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

  protected override sources(): Subscribable[] {
    return [this.inspector.servers];
  }

  protected override render(): TemplateResult {
    const idle = this.inspector.servers.all.filter(({ value }) => value.status === 'disconnected');
    return html`${idle.map((server) => connectButton(this.inspector, server, '', true))}`;
  }
}

define('mcpi-idle-servers', IdleServers);
