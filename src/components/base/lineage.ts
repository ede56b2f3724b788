/** An element and those around it, through slots and shadow roots. */
export function lineageOf(element: Element | undefined): Element[] {
  if (!element) return [];
  const above = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  return [element, ...lineageOf(above)];
}
