/** An `<mcpi-lazy>` that holds plain text. */
type TextPieces = Element & { from: number; to: number; pieces: { textOf?(from: number, to: number): string } };

/** The selection, as seen from inside `root`. */
export function selectionIn(root: Node): Range | undefined {
  const own = (root as { getSelection?(): Selection | null }).getSelection?.();
  const selection = own ?? getSelection();
  const [ends] =
    !own && root instanceof ShadowRoot && selection?.getComposedRanges
      ? selection.getComposedRanges({ shadowRoots: [root] })
      : [selection?.rangeCount ? selection.getRangeAt(0) : undefined];
  if (!ends) return undefined;
  const range = new Range();
  range.setStart(ends.startContainer, ends.startOffset);
  range.setEnd(ends.endContainer, ends.endOffset);
  return range;
}

const isPieceOfText = (node: Node): node is TextPieces =>
  node.nodeName === 'MCPI-LAZY' && Boolean((node as TextPieces).pieces.textOf);

function textIn(node: Node, range: Range): string {
  if (!range.intersectsNode(node)) return '';
  if (node instanceof Text) {
    const text = node.data.slice(
      node === range.startContainer ? range.startOffset : 0,
      node === range.endContainer ? range.endOffset : undefined,
    );
    return node.parentElement?.closest('pre') ? text : text.replace(/\s+/g, ' ').replace(/^ $/, '');
  }
  const hasEnd = node.contains(range.startContainer) || node.contains(range.endContainer);
  if (isPieceOfText(node) && !hasEnd) return node.pieces.textOf!(node.from, node.to);
  const inner = [...node.childNodes].map((child) => textIn(child, range)).join('');
  const isLine = /^(P|DIV)$/.test(node.nodeName) && !node.contains(range.endContainer);
  return isLine && /[^\n]$/.test(inner) ? `${inner}\n` : inner;
}

/** For a `copy` event on a root. The browser would leave out the pieces of a long text that are not drawn, and break lines between the rest. */
export function copySelection(event: Event): void {
  const root = event.currentTarget as ParentNode;
  const range = selectionIn(root);
  if (!range || range.collapsed) return;
  if (![...root.querySelectorAll('mcpi-lazy')].some((it) => isPieceOfText(it) && range.intersectsNode(it))) return;
  (event as ClipboardEvent).clipboardData?.setData('text/plain', textIn(range.commonAncestorContainer, range));
  event.preventDefault();
}
