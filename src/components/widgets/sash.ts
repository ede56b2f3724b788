import { css, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import { workbenchOf } from '../../inspector/workbench/workbench.js';
import { customElement } from '../base/define.js';
import { InspectorElement } from '../base/inspector-element.js';

const [LEAST, MOST, STEP] = [10, 90, 4];

/**
 * The line between two panes of a flex container, which can be dragged or moved by the arrow keys. It remembers the
 * first pane's share, and sets it on the container as `--_<name>`. Private.
 */
@customElement('mcpi-sash')
export class Sash extends InspectorElement {
  static override styles = css`
    :host {
      position: relative;
      z-index: 1;
      flex: 0 0 1px;
      background: var(--_border);
      outline: 0;
      cursor: col-resize;
      touch-action: none;
      -webkit-user-select: none;
      user-select: none;
      forced-color-adjust: none;
    }
    :host::after {
      content: '';
      position: absolute;
      inset: 0 -3px;
    }
    :host([aria-orientation='horizontal']) {
      cursor: row-resize;
    }
    :host([aria-orientation='horizontal'])::after {
      inset: -3px 0;
    }
    :host(:hover),
    :host(:focus-visible) {
      box-shadow: 0 0 0 1px var(--_accent);
      background: var(--_accent);
    }
  `;

  @property() name = '';

  constructor() {
    super();
    this.addEventListener('pointerdown', ({ pointerId }) => this.setPointerCapture(pointerId));
    this.addEventListener('pointermove', (event) => {
      if (this.hasPointerCapture(event.pointerId)) this.resize(this.shareAt(event));
    });
    this.addEventListener('dblclick', () => this.resize(undefined));
    this.addEventListener('focus', () => (this.ariaValueNow = this.share.toFixed()));
    this.addEventListener('keydown', (event) => {
      const forward = this.matches(':dir(rtl)') ? -STEP : STEP;
      const by = { ArrowLeft: -forward, ArrowRight: forward, ArrowUp: -STEP, ArrowDown: STEP }[event.key];
      if (!by && event.key !== 'Enter') return;
      event.preventDefault();
      this.resize(by && this.share + by);
    });
  }

  private get share(): number {
    return this.shareAt(this.getBoundingClientRect());
  }

  protected override update(changed: PropertyValues): void {
    super.update(changed);
    const share = Number(this.use(workbenchOf).saved.get(`pane:${this.name}`));
    this.parentElement?.style.setProperty(`--_${this.name}`, share ? `${share}%` : null);
    // Until it has been moved, it is measured when it takes the focus.
    Object.assign(this, { role: 'separator', tabIndex: 0, ariaValueNow: (share || 50).toFixed() });
  }

  private shareAt({ x, y }: { x: number; y: number }): number {
    const pane = this.previousElementSibling?.getBoundingClientRect();
    const all = this.parentElement?.getBoundingClientRect();
    if (!pane || !all) return 0;
    if (this.ariaOrientation === 'horizontal') return (100 * (y - pane.top)) / all.height;
    return (100 * Math.abs(x - (this.matches(':dir(rtl)') ? pane.right : pane.left))) / all.width;
  }

  private resize(share: number | undefined): void {
    const kept = share === undefined ? undefined : Math.min(MOST, Math.max(LEAST, share)).toFixed(1);
    this.use(workbenchOf).saved.set(`pane:${this.name}`, kept);
  }
}
