/** Marks the elements of every copy of this package. */
const OURS = Symbol.for('mcp-inspector-elements.element');

/** Registers a tag, unless it is taken or there is no DOM. Only a stranger's element is worth a warning. */
export function define(tag: string, element: CustomElementConstructor): void {
  if (!globalThis.customElements) return;
  const holder = customElements.get(tag);
  if (!holder) customElements.define(tag, Object.assign(element, { [OURS]: true }));
  else if (!(OURS in holder)) {
    console.warn(`[mcp-inspector] <${tag}> is already defined by other code, so this package's <${tag}> is not used.`);
  }
}
