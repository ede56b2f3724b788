/** An element and its ancestors, through slots and shadow roots. */
export function selfAndAncestors(element: Element | undefined): Element[] {
  if (!element) return [];
  const above = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  return [element, ...selfAndAncestors(above)];
}
