import { property } from 'lit/decorators.js';
import { formatAgo } from '../../util/format-ago.js';
import { clock } from '../base/clock.js';
import { customElement } from '../base/define.js';
import { WatchingElement } from '../base/watching-element.js';

const now = clock(5000);

/** "12 s ago". An element of its own, so that the view around it does not render as time passes. Private. */
@customElement('mcpi-time-ago')
export class TimeAgo extends WatchingElement {
  @property({ attribute: false }) time = 0;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected override render(): string {
    return formatAgo(now() - this.time);
  }
}
