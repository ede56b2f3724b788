import { html } from 'lit';
import { property } from 'lit/decorators.js';
import type { CallFilter } from '../../model/calls/call-filter.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { Chunk } from '../base/chunk.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';
import { widthStyles } from '../base/styles/width.styles.js';
import { emptySlot } from '../widgets/notices.js';

const view = new Chunk('statistics', () => import('./stats-view.js'));

/**
 * A table with a row for each tool: calls, failures, durations and tokens. Picking a row shows its calls in
 * `<mcp-history>`.
 *
 * @tag mcp-stats
 * @slot empty - Shown when there are no calls.
 */
@customElement('mcp-stats')
export class McpStats extends InspectorElement {
  static override styles = [baseStyles, widthStyles];

  /** Counts only this session's calls. */
  @property() session?: string | null;
  /** Counts only the calls that pass it. With neither this nor `session`, the table follows the history's filter. */
  @property({ attribute: false }) filter?: CallFilter | null;

  protected override render(): unknown {
    const { filter, session } = this;
    return view.render(
      () =>
        html`<mcpi-stats-view .filter=${filter} .session=${session || undefined}>
          ${emptySlot('No calls to count.')}
        </mcpi-stats-view>`,
    );
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-stats': McpStats;
  }
}
