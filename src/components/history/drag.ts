const THRESHOLD = 3;

/**
 * Drags `row` among `rows` until the pointer is released. The row itself is the ghost, and a line shows where it
 * will land. `drop` gets its new index. Pointer events, unlike HTML drag and drop, work by touch and in webviews.
 */
export function dragRow(
  start: PointerEvent,
  row: HTMLElement,
  rows: HTMLElement[],
  drop: (index: number) => void,
): void {
  const handle = start.target as HTMLElement;
  const others = rows.filter((other) => other !== row);
  const from = rows.indexOf(row);
  const grip = start.clientY - row.getBoundingClientRect().top;
  const dragging = new AbortController();
  const { signal } = dragging;
  let index = from;
  let shift = 0;

  const clearLine = (): void => others.forEach((other) => delete other.dataset.drop);
  const move = ({ clientY }: PointerEvent): void => {
    if (!row.classList.contains('ghost') && Math.abs(clientY - start.clientY) < THRESHOLD) return;
    row.classList.add('ghost');
    // Measured afresh each time, since the list may have scrolled.
    shift += clientY - grip - row.getBoundingClientRect().top;
    row.style.translate = `0 ${shift}px`;
    index = others.filter((other, position) => {
      const { top, bottom } = other.getBoundingClientRect();
      // Touching a neighbour counts as passing it, so a short drag is enough.
      return clientY > (position < from ? bottom : top);
    }).length;
    clearLine();
    const marked = others[index] ?? others.at(-1);
    if (marked) marked.dataset.drop = others[index] ? 'before' : 'after';
    marked?.scrollIntoView({ block: 'nearest' });
  };
  const end = (isDropped: boolean): void => {
    dragging.abort();
    clearLine();
    row.classList.remove('ghost');
    row.style.translate = '';
    if (isDropped && index !== from) drop(index);
  };

  handle.setPointerCapture(start.pointerId);
  addEventListener('pointermove', move, { signal });
  addEventListener('pointerup', () => end(true), { signal });
  addEventListener('pointercancel', () => end(false), { signal });
  addEventListener('keydown', ({ key }) => key === 'Escape' && end(false), { signal });
}
