/** An element that held the focus, or contained it, and its neighbours at that time. */
export type Place = (Element | null)[];

const CONTROLS = 'button, input, select, textarea, a[href], summary, [tabindex="0"]';

function controlIn(element: Element): HTMLElement | undefined {
  if (element.matches(CONTROLS) && !element.matches(':disabled, .danger') && element.getClientRects().length)
    return element as HTMLElement;
  for (const child of [...(element.shadowRoot?.children ?? []), ...element.children]) {
    const control = controlIn(child);
    if (control) return control;
  }
  return undefined;
}

/** Gives a focus that has fallen to the page to the first control beside `places`, which go from the inside out. */
export function focusNear(places: Place[]): void {
  if (document.activeElement !== document.body) return;
  for (const element of places.flat()) {
    const control = element?.isConnected && controlIn(element);
    if (control) return control.focus();
  }
}
