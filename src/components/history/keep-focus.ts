import { focusedIn } from '../base/watching-element.js';

/**
 * Runs `rearrange`, which may move or remove the focused element inside `list`. A moved one gets the focus back.
 * After a removed one it goes to whichever of `stops` now has that place.
 */
export function keepFocus(list: HTMLElement, stops: string, rearrange: () => void): void {
  const root = list.getRootNode() as ShadowRoot;
  const inList = root.activeElement;
  if (!inList || !list.contains(inList)) return rearrange();
  const focused = focusedIn(root) as HTMLElement;
  const currentStops = (): HTMLElement[] => [...list.querySelectorAll<HTMLElement>(stops)];
  const place = currentStops().findLastIndex(
    (stop) => stop === inList || stop.compareDocumentPosition(inList) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  rearrange();
  if (focusedIn(root) === focused) return;
  if (focused.isConnected) focused.focus();
  else (currentStops()[place] ?? currentStops().at(-1))?.focus({ preventScroll: true });
}
