import { hasEnded } from '../../model/calls/outcome.js';
import { formatDuration } from '../../util/format.js';
import { endOf } from '../../model/calls/call.js';

/**
 * Fits the waterfall to the rows in view: on a whole session's scale, most calls would be specks. It also gives all times
 * the width of the longest, which may have a date. Rows are styled from here, so that scrolling renders none again.
 */
export function fitRows(list: HTMLElement, owner: HTMLElement): void {
  const { top, bottom } = list.getBoundingClientRect();
  const rows = [...list.querySelectorAll('mcpi-record-row')].flatMap((row) => {
    const call = row.record?.latest;
    if (!call) return [];
    const box = row.getBoundingClientRect();
    const end = hasEnded(call) ? endOf(call) : undefined;
    const letters = row.querySelector('time')?.textContent.trim().length ?? 0;
    return [{ row, start: call.startedAt, end, letters, isInView: box.bottom > top && box.top < bottom }];
  });
  const inView = rows.filter(({ isInView }) => isInView);
  if (!inView.length) return;
  const from = Math.min(...inView.map(({ start }) => start));
  const to = Math.max(from + 1, ...inView.map(({ start, end }) => end ?? start));
  const share = (time: number): string => `${Math.max(0, Math.min(1, (time - from) / (to - from))) * 100}%`;
  for (const { row, start, end } of rows) {
    row.style.setProperty('--_start', share(start));
    row.style.setProperty('--_end', share(end ?? to));
  }
  owner.style.setProperty('--_time', `${Math.max(...rows.map(({ letters }) => letters))}`);
  owner.querySelector('.header .c-waterfall')?.setAttribute('data-span', formatDuration(to - from));
}
