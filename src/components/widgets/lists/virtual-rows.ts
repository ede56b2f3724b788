import { AsyncDirective, type ChildPart, directive } from 'lit/async-directive.js';
import { repeat } from 'lit/directives/repeat.js';

const OVERSCAN = 12;

export interface Rows<T> {
  items: readonly T[];
  keyOf(item: T): unknown;
  /** Exactly one element for each item. */
  row(item: T, index: number): unknown;
  /** The height of most rows in pixels, until some are measured. A few may be taller, such as open ones. */
  height: number;
}

const lists = new WeakMap<Element, VirtualRows>();

/**
 * Renders only the rows near the view of its parent, which needs the class `virtual`. `@lit-labs/virtualizer` weighs
 * 9 kB and raises ResizeObserver errors on the host's window; rows of one height need neither.
 */
class VirtualRows extends AsyncDirective {
  private rows!: Rows<unknown>;
  private scroller?: HTMLElement;
  /** The host's font size decides it. */
  private measuredHeight?: number;
  private first = 0;
  private end = 0;
  /** How much taller than the rest some rows were when last seen, by key. */
  private readonly extraByKey = new Map<unknown, number>();
  /** The same as `[index, extra]`, in order. */
  private extras: [number, number][] = [];
  private readonly resizing = new ResizeObserver(() => requestAnimationFrame(() => this.follow()));

  private get height(): number {
    return this.measuredHeight ?? this.rows.height;
  }

  render(_rows: Rows<never>): unknown {
    const { items, keyOf, row } = this.rows;
    return repeat(items.slice(this.first, this.end), keyOf, (item, index) => row(item, this.first + index));
  }

  override update({ parentNode }: ChildPart, [rows]: [Rows<never>]): unknown {
    const before = this.scroller ? this.rows : undefined;
    if (!this.scroller) this.attach(parentNode as HTMLElement);
    let top = before ? (this.scroller?.scrollTop ?? 0) : 0;
    if (before) this.measure();
    const topIndex = before && top > 0 && rows.items !== before.items ? this.indexAt(top) : -1;
    const topOffset = topIndex === -1 ? 0 : this.offsetOf(topIndex);
    this.rows = rows as Rows<unknown>;
    this.locateExtras();
    // Rows that arrive above the view must not push away the one that is being read.
    const topItem = before?.items[topIndex];
    const movedTo = topItem === undefined ? -1 : this.indexOfKey(before?.keyOf(topItem));
    if (movedTo !== -1 && movedTo !== topIndex) {
      top += this.offsetOf(movedTo) - topOffset;
      queueMicrotask(() => this.scroller?.scrollTo({ top }));
    }
    this.frame(top);
    return this.render(rows);
  }

  /** Scrolls a row into view, and renders it at once. */
  reveal(index: number): void {
    const { scroller } = this;
    if (!scroller) return;
    this.measure();
    const top = this.offsetOf(index);
    scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + this.height - scroller.clientHeight));
    this.follow();
  }

  protected override disconnected(): void {
    this.resizing.disconnect();
  }

  protected override reconnected(): void {
    if (this.scroller) this.resizing.observe(this.scroller);
  }

  private attach(scroller: HTMLElement): void {
    this.scroller = scroller;
    lists.set(scroller, this);
    scroller.addEventListener('scroll', () => this.follow(), { passive: true });
    this.resizing.observe(scroller);
  }

  private follow(): void {
    if (!this.isConnected || !this.scroller) return;
    this.measure();
    const top = this.scroller.scrollTop;
    if (!this.frame(top)) return;
    this.setValue(this.render(this.rows as Rows<never>));
    // WebKit pulls the position back to fit the moment in which the old rows are gone and the new ones are not there.
    if (this.scroller.scrollTop !== top) this.scroller.scrollTop = top;
  }

  /** Picks the rows for a scroll position, and returns whether they changed. */
  private frame(top: number): boolean {
    const { height } = this;
    const { items } = this.rows;
    // The window bounds a list whose host lets it grow without end.
    const visible = Math.ceil(Math.min(this.scroller?.clientHeight || innerHeight, innerHeight) / height);
    const index = Math.min(this.indexAt(top), Math.max(0, items.length - visible));
    const first = Math.max(0, index - OVERSCAN);
    const end = Math.min(items.length, index + visible + OVERSCAN);
    const isNew = first !== this.first || end !== this.end;
    [this.first, this.end] = [first, end];
    this.scroller?.style.setProperty('--_above', `${this.offsetOf(first)}px`);
    this.scroller?.style.setProperty('--_below', `${this.offsetOf(items.length) - this.offsetOf(end)}px`);
    return isNew;
  }

  private measure(): void {
    const { items, keyOf } = this.rows;
    const heights = [...(this.scroller?.children ?? [])].map((row) => (row as HTMLElement).offsetHeight);
    const shortest = Math.min(...heights.filter(Boolean));
    // A short list may hold open rows alone.
    if (heights.length > OVERSCAN && shortest < Infinity) this.measuredHeight = shortest;
    const { height } = this;
    for (const [position, offsetHeight] of heights.entries()) {
      const item = items[this.first + position];
      if (item === undefined || !offsetHeight) continue;
      if (offsetHeight > height + 1) this.extraByKey.set(keyOf(item), offsetHeight - height);
      else this.extraByKey.delete(keyOf(item));
    }
    this.locateExtras();
  }

  private locateExtras(): void {
    const located = [...this.extraByKey].map(([key, extra]): [number, number] => [this.indexOfKey(key), extra]);
    this.extras = located.filter(([index]) => index !== -1).sort(([a], [b]) => a - b);
  }

  private indexOfKey(key: unknown): number {
    return this.rows.items.findIndex((item) => this.rows.keyOf(item) === key);
  }

  private offsetOf(index: number): number {
    return this.extras.reduce((offset, [at, extra]) => offset + (at < index ? extra : 0), index * this.height);
  }

  private indexAt(offset: number): number {
    const { height } = this;
    let rest = offset;
    for (const [at, extra] of this.extras) rest -= Math.max(0, Math.min(extra, rest - at * height));
    return Math.floor(rest / height);
  }
}

export const virtualRows = directive(VirtualRows) as <T>(rows: Rows<T>) => unknown;

export function revealRow(scroller: Element | null | undefined, index: number): void {
  if (scroller) lists.get(scroller)?.reveal(index);
}
