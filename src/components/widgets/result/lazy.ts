import { html, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { customElement } from '../../base/define.js';
import { WatchingElement } from '../../base/watching-element.js';
import { copySelection, selectionIn } from './copy-selection.js';

const LINE_PX = 18;
const FAN_OUT = 16;
/** Up to this many lines are drawn at once, so that they can be selected and found as any text can. */
const WHOLE_LINES = 200;
/** Browsers cap an element's height: Firefox at 17 million pixels. */
const MAX_LINES = 400_000;

/** A list of items of unknown height, of which only those near the viewport are drawn. */
export interface Pieces {
  count: number;
  /** How many are drawn together: 1 unless given. */
  batch?: number;
  wholeLines?: number;
  draw(index: number): unknown;
  /** About how many lines these would take. */
  linesOf(from: number, to: number): number;
  /** Whether one of these must be drawn though it is out of view, so that it can be scrolled to. */
  isWanted?(from: number, to: number): boolean;
  /** For plain text, so that a copy holds what is not drawn too. */
  textOf?(from: number, to: number): string;
}

let observer: IntersectionObserver | undefined;

function rangeView(pieces: Pieces, from: number, to: number, isWhole = false): unknown {
  let size = pieces.batch ?? 1;
  if (isWhole || to - from <= size) return Array.from({ length: to - from }, (_, at) => pieces.draw(from + at));
  while (size * FAN_OUT < to - from) size *= FAN_OUT;
  return Array.from({ length: Math.ceil((to - from) / size) }, (_, at) => {
    const start = from + at * size;
    return html`<mcpi-lazy .pieces=${pieces} .from=${start} .to=${Math.min(start + size, to)}></mcpi-lazy>`;
  });
}

/** Unlike `virtualRows` it needs no scroller of its own and no fixed height, so it nests and its text can wrap. */
export const lazily = (pieces: Pieces): unknown =>
  rangeView(pieces, 0, pieces.count, pieces.linesOf(0, pieces.count) <= (pieces.wholeLines ?? WHOLE_LINES));

/** A `linesOf` for pieces whose own lines are known. */
export function summed(lines: number[]): Pieces['linesOf'] {
  let sum = 0;
  const before = [0, ...lines.map((count) => (sum += count))];
  return (from, to) => before[to]! - before[from]!;
}

/** Some pieces, or an empty box of their height. Private. */
@customElement('mcpi-lazy')
export class Lazy extends WatchingElement {
  @property({ attribute: false }) pieces!: Pieces;
  @property({ attribute: false }) from = 0;
  @property({ attribute: false }) to = 0;
  /** Undefined until the first intersection is reported. */
  @state() private isNear?: boolean;
  private isDrawn = false;
  private lastHeight?: number;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.style.display = 'flow-root';
    const options = { root: document, rootMargin: '200px', scrollMargin: '200px' };
    observer ??= new IntersectionObserver((entries) => {
      for (const entry of entries) (entry.target as Lazy).seen(entry);
    }, options);
    observer.observe(this);
    this.getRootNode().addEventListener('copy', copySelection);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    observer?.unobserve(this);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('from') || changed.has('to')) this.lastHeight = undefined;
  }

  protected override render(): unknown {
    const { pieces, from, to } = this;
    this.isDrawn = (this.isNear ?? from === 0) || Boolean(pieces.isWanted?.(from, to));
    this.style.height = this.isDrawn ? '' : `${this.lastHeight ?? this.estimate()}px`;
    return this.isDrawn ? rangeView(pieces, from, to) : nothing;
  }

  private estimate(): number {
    const { pieces, from, to } = this;
    return pieces.linesOf(from, to) * LINE_PX * Math.min(1, MAX_LINES / pieces.linesOf(0, pieces.count));
  }

  private seen({ isIntersecting, boundingClientRect: { width, height } }: IntersectionObserverEntry): void {
    // A hidden tab keeps what it has, and with it its scroll position.
    if (!width) return;
    if (this.isDrawn) this.lastHeight = height;
    // What is selected stays, or the selection would lose its end.
    this.isNear = isIntersecting || (this.isDrawn && Boolean(selectionIn(this.getRootNode())?.intersectsNode(this)));
  }
}
