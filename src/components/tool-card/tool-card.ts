import { html } from 'lit';
import { property } from 'lit/decorators.js';
import type { Tool } from '../../model/types.js';
import type { CardBody } from './card-body.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { widthStyles } from '../base/styles/width.styles.js';
import { cardStyles } from './card.styles.js';

const body = new Chunk('tool', () => import('./card-body.js'));

/**
 * A tool's title, name, description, hints, parameters and faults, and on request its whole definition.
 * Given `.tool`, it works alone and opens no database.
 *
 * @tag mcp-tool-card
 * @slot actions - Shown at the end of the header.
 */
@customElement('mcp-tool-card')
export class McpToolCard extends InspectorElement {
  static override styles = [baseStyles, widthStyles, cardStyles];

  /** The tool to show. */
  @property({ attribute: false }) tool?: Tool;
  /** The name of a tool to look up among the connected servers, when `.tool` is not set. */
  @property() name?: string;
  private internals?: ElementInternals;

  protected override render(): unknown {
    return body.render(
      () => html`<mcpi-card-body .tool=${this.tool} .name=${this.name} @mcpi-toggle=${this.onToggle}></mcpi-card-body>`,
    );
  }

  /** A custom state, by which the Tools view makes room for the whole definition. */
  private onToggle({ currentTarget }: Event): void {
    (this.internals ??= this.attachInternals()).states[(currentTarget as CardBody).isWhole ? 'add' : 'delete']('whole');
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-tool-card': McpToolCard;
  }
}
