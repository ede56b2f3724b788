import type { ReactiveController, ReactiveElement } from 'lit';

const FIELDS = 'textarea, input, [contenteditable]';
/** Both are needed: `selectionchange` fires late, and WebKit has dropped the selection by `focusout`. */
const CARET_EVENTS = ['selectionchange', 'focusout'];

/** Looks in the element's own tree, then in each one around it. */
function findById(from: Node, id: string): HTMLElement | undefined {
  const root = from.getRootNode() as Document | ShadowRoot;
  return root.getElementById?.(id) ?? (root instanceof ShadowRoot ? findById(root.host, id) : undefined);
}

/** Types into a host page's text field as the user would, so that the browser's undo takes it back. */
export class Caret implements ReactiveController {
  /** An editable element, unlike a text field, forgets its caret when the focus leaves. */
  private range?: Range;

  constructor(
    private readonly host: ReactiveElement,
    private readonly fieldId: () => string | undefined,
  ) {
    host.addController(this);
  }

  hostConnected(): void {
    for (const type of CARET_EVENTS) document.addEventListener(type, this.remember);
  }

  hostDisconnected(): void {
    for (const type of CARET_EVENTS) document.removeEventListener(type, this.remember);
  }

  /** Throws if the field is missing or takes no text. */
  insert(text: string): void {
    const { field, range } = this;
    if (!field) throw new Error(`Cannot insert: the page has no element with the id "${this.fieldId()}".`);
    field.focus();
    // Without the focus, the command below would type into whatever has it.
    const hasFocus = (field.getRootNode() as Document | ShadowRoot).activeElement === field;
    if (hasFocus && range && field.contains(range.startContainer)) {
      getSelection()?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
    }
    // Deprecated, but nothing else adds to the undo history.
    if (hasFocus && field.matches(':read-write') && (!text || document.execCommand('insertText', false, text))) return;
    throw new Error(`Cannot insert: "${this.fieldId()}" is not a visible text field that can be edited.`);
  }

  /** A design system's text field keeps the real one in its shadow root. */
  private get field(): HTMLElement | undefined {
    const id = this.fieldId();
    const element = id ? findById(this.host, id) : undefined;
    return element?.shadowRoot?.querySelector<HTMLElement>(FIELDS) ?? element;
  }

  private readonly remember = (): void => {
    const { field } = this;
    const selection = getSelection();
    if (field?.isContentEditable && selection?.rangeCount && field.contains(selection.anchorNode)) {
      this.range = selection.getRangeAt(0).cloneRange();
    }
  };
}
