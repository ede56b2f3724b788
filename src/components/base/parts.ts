/** The CSS parts that every tag has. Rows, tabs and fields that only behave as buttons are left out. */
const SHARED_PARTS = {
  button: 'button:not(.toggle, .fold, .handle, .place, [role], [aria-current], th > *)',
  input: ':is(input:not([type=checkbox], [type=radio]), select, textarea)',
  toolbar: '.bar',
  details: 'mcpi-record-detail',
};

const EXPORTED = [...Object.keys(SHARED_PARTS), 'row', 'session', 'badge'].join();

/** Sets `part` on the shared parts under `root`, so that no template has to. */
export function nameParts(root: ParentNode): void {
  for (const [name, selector] of Object.entries(SHARED_PARTS)) {
    for (const element of root.querySelectorAll(`${selector}:not([part])`)) element.part.add(name);
  }
  // To stay small, this tag shares no class with the others.
  for (const badges of root.querySelectorAll('mcp-annotation-badges:not([exportparts])')) {
    badges.setAttribute('exportparts', 'badge');
  }
}

/** Passes the parts of `element` on to the page, if one of our own elements rendered it. */
export function exportParts(element: Element, Ours: abstract new () => Element): void {
  if ((element.getRootNode() as ShadowRoot).host instanceof Ours) element.setAttribute('exportparts', EXPORTED);
}
