import type { CSSResult } from 'lit';

/** For an element with no shadow root of its own: adds its styles to the one that it is in. */
export function adoptStyles(element: Element, { styleSheet }: CSSResult): void {
  const sheets = (element.getRootNode() as ShadowRoot).adoptedStyleSheets;
  if (styleSheet && !sheets.includes(styleSheet)) sheets.push(styleSheet);
}
