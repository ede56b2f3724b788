const PAGE = 10;

/** Where a navigation key leads in a vertical list; undefined for any other key. */
export function indexAfterKey(
  { key, altKey, ctrlKey, metaKey }: KeyboardEvent,
  index: number,
  count: number,
): number | undefined {
  const targets: Record<string, number> = {
    ArrowDown: index + 1,
    ArrowUp: index - 1,
    PageDown: index + PAGE,
    PageUp: index - PAGE,
    Home: 0,
    End: count - 1,
  };
  const target = altKey || ctrlKey || metaKey || !count ? undefined : targets[key];
  return target === undefined ? undefined : Math.max(0, Math.min(target, count - 1));
}

/** Moves the focus among `items`, if it is on one of them. */
export function moveFocus(event: KeyboardEvent, items: Iterable<HTMLElement>): void {
  const list = [...items];
  const index = list.indexOf(event.target as HTMLElement);
  const next = index === -1 ? undefined : indexAfterKey(event, index, list.length);
  if (next === undefined) return;
  event.preventDefault();
  list[next]?.focus();
}
