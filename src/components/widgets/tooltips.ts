import type { LitElement, ReactiveController } from 'lit';

const HOVER_DELAY_MS = 250;
const GAP = 4;

/** Shows the `data-tip` of whatever in the host's shadow root is hovered or has keyboard focus. */
export class Tooltips implements ReactiveController {
  private tip?: HTMLElement;
  private anchor?: HTMLElement;
  private timer?: ReturnType<typeof setTimeout>;
  private isListening = false;

  constructor(private readonly host: LitElement) {
    host.addController(this);
  }

  hostConnected(): void {
    if (this.isListening) return;
    this.isListening = true;
    const { renderRoot } = this.host;
    const anchorOf = ({ target }: Event): HTMLElement | undefined =>
      (target as Element).closest<HTMLElement>('[data-tip]') ?? undefined;
    renderRoot.addEventListener('pointerover', (event) => {
      // The pointer may move onto the tip, to read it.
      if (event.target !== this.tip && anchorOf(event) !== this.anchor) this.show(anchorOf(event), HOVER_DELAY_MS);
    });
    renderRoot.addEventListener('focusin', (event) => {
      if ((event.target as Element).matches(':focus-visible')) this.show(anchorOf(event));
    });
    for (const type of ['focusout', 'pointerdown']) renderRoot.addEventListener(type, () => this.show(undefined));
    this.host.addEventListener('pointerleave', () => this.show(undefined));
    this.host.addEventListener('keydown', ({ key }) => key === 'Escape' && this.show(undefined));
  }

  hostUpdated(): void {
    if (this.anchor?.isConnected === false) this.show(undefined);
  }

  hostDisconnected(): void {
    this.show(undefined);
  }

  show(anchor: HTMLElement | undefined, delay = 0): void {
    clearTimeout(this.timer);
    this.tip?.remove();
    this.anchor = anchor;
    if (anchor?.dataset.tip) this.timer = setTimeout(() => this.place(anchor), delay);
  }

  private place(anchor: HTMLElement): void {
    if (!anchor.isConnected) return;
    // A popover is in the top layer, where no scrolling list clips it.
    const tip = (this.tip ??= Object.assign(document.createElement('div'), { role: 'tooltip', popover: 'manual' }));
    tip.textContent = anchor.dataset.tip ?? '';
    this.host.renderRoot.append(tip);
    tip.showPopover();
    const box = anchor.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = tip;
    const beside = 'tipBeside' in anchor.dataset && box.right + GAP + width < innerWidth;
    const below = box.bottom + GAP + height < innerHeight;
    const top = beside ? Math.min(box.top, innerHeight - height) : below ? box.bottom + GAP : box.top - GAP - height;
    tip.style.left = `${Math.max(GAP, Math.min(beside ? box.right + GAP : box.left, innerWidth - width - GAP))}px`;
    tip.style.top = `${Math.max(GAP, top)}px`;
  }
}
