import { html } from 'lit';
import { ref } from 'lit/directives/ref.js';
import type { Hits } from '../../../util/text/text-search.js';

/** The most highlights in one run of text. The count still includes every hit. */
const MAX_MARKS = 200;
/** Lazy drawing shifts the scroll target, for one frame at each level of `lazily`. */
const SETTLING_FRAMES = 8;

/** A search's hits in one part of a result. */
export interface Marks {
  hits: Hits;
  /** The index of the hit that the user is at, if it is in this part. */
  current?: number;
  /** Given the current hit's element, when it is drawn. */
  onCurrent(element: Element | undefined): void;
}

/** Where the current hit starts. */
export const currentStart = (marks: Marks | undefined): number | undefined =>
  marks?.current === undefined ? undefined : marks.hits.starts[marks.current];

/** Text that begins at `base`, with its hits marked. */
export function marked(text: string, base: number, marks: Marks | undefined): unknown {
  if (!marks) return text;
  const { hits, current = -1, onCurrent } = marks;
  const [first, end] = hits.between(base, base + text.length);
  const from = current < end ? Math.max(first, current - MAX_MARKS / 2) : first;
  const pieces: unknown[] = [];
  let at = 0;
  for (let hit = from; hit < Math.min(end, from + MAX_MARKS); hit++) {
    const start = Math.max(0, hits.starts[hit]! - base);
    pieces.push(text.slice(at, start));
    const found = text.slice(start, (at = hits.ends[hit]! - base));
    pieces.push(
      hit === current ? html`<mark class="current" ${ref(onCurrent)}>${found}</mark>` : html`<mark>${found}</mark>`,
    );
  }
  return [...pieces, text.slice(at)];
}

let frame = 0;

/** Brings an element into the view of its result, and scrolls nothing else. */
export function scrollTo(element: Element, where: 'centre' | 'nearest', frames = SETTLING_FRAMES): void {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    const scroller = element.closest('.body');
    if (!scroller) return;
    const [box, view] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const [top, left] = [box.top - view.top, box.left - view.left];
    const beyond = top + Math.min(box.height, scroller.clientHeight) - scroller.clientHeight;
    // A table's header covers the top of the view.
    if (where === 'centre' && (top < box.height * 2 || beyond > 0)) scroller.scrollTop += (top + beyond) / 2;
    else scroller.scrollTop += top < 0 ? top : Math.max(0, beyond);
    if (where === 'centre' && (left < 0 || left + box.width > scroller.clientWidth))
      scroller.scrollLeft += left - scroller.clientWidth / 3;
    if (frames) scrollTo(element, where, frames - 1);
  });
}
