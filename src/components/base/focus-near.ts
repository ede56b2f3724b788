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

/** An element, its siblings, and the same for each ancestor, from the inside out. */
export function focusTargetsAround(element: Element | null | undefined): (Element | null)[] {
  if (!element || element === document.body) return [];
  const parent = element.parentElement ?? (element.getRootNode() as ShadowRoot).host;
  return [element, element.nextElementSibling, element.previousElementSibling, ...focusTargetsAround(parent)];
}

/** If the focus has fallen to the page, gives it to the first control in `targets`. */
export function focusNear(targets: (Element | null)[]): void {
  if (document.activeElement !== document.body) return;
  for (const element of targets) {
    const control = element?.isConnected && controlIn(element);
    if (control) return control.focus();
  }
}
