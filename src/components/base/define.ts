import { sharedSymbol, VERSION } from '../../util/shared-symbol.js';

/** Marks the elements of every copy of this version. */
const OURS = sharedSymbol('element');

/** Registers a tag, unless there is no DOM or the tag is taken. */
function define(tag: string, element: CustomElementConstructor): void {
  if (!globalThis.customElements) return;
  const holder = customElements.get(tag);
  if (!holder) return customElements.define(tag, Object.assign(element, { [OURS]: true }));
  if (OURS in holder) return;
  const conflict = `<${tag}> is already defined by other code, such as another version of mcp-inspector-elements than ${VERSION}`;
  // A view cannot work with another version's private element. Its `Chunk` shows this error.
  if (tag.startsWith('mcpi-')) throw new Error(`${conflict}. Load only one version on a page.`);
  console.warn(`[mcp-inspector] ${conflict}, so this package's <${tag}> is not used.`);
}

/** Unlike Lit's decorator, it can be loaded in Node and twice. lit-analyzer finds an element by this name. */
export function customElement(tag: string): (element: CustomElementConstructor) => void {
  return (element) => define(tag, element);
}
