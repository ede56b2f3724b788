let hasJustMoved = false;

/**
 * A button with `data-moves-row` takes its row away, so the second click of a double click would land on whatever takes its place.
 * Put this on a list, as a `@click` listener.
 */
export const ignoreSecondClick = {
  capture: true,
  handleEvent(event: MouseEvent): void {
    if (event.detail > 1 && hasJustMoved) return event.stopPropagation();
    hasJustMoved = event
      .composedPath()
      .some((target) => target instanceof Element && target.matches('[data-moves-row]'));
  },
};
