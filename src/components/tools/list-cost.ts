import { css, html, nothing } from 'lit';
import { definitionCostsOf } from '../../inspector/servers/definition-costs.js';
import { serversOf } from '../../inspector/servers/servers.js';
import { formatTokens } from '../../model/labels.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';

/** What the listed tools' definitions cost. It keeps its line while they are counted, so nothing moves. Private. */
@customElement('mcpi-list-cost')
export class ListCost extends InspectorElement {
  static override styles = css`
    :host {
      display: block;
      min-height: 1lh;
    }
  `;

  protected override render(): unknown {
    const servers = this.use(serversOf).within(this.scope);
    const costs = servers.map(({ shownTools }) => this.use(definitionCostsOf).ofList(shownTools));
    const tokens = costs.reduce((sum = 0, cost = NaN) => sum + cost, 0);
    return tokens ? html`<span>Definitions: ${formatTokens(tokens)} tokens</span>` : nothing;
  }
}
