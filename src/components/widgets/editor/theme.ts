import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

/** Every colour is one of the element's theme variables, so one theme serves light and dark. */
export const theme: Extension = [
  EditorView.theme({
    '&': { flex: '1', minHeight: '0', direction: 'ltr', color: 'var(--_fg)', fontSize: 'var(--_small)' },
    '&.cm-focused': { outline: '2px solid var(--_accent)', outlineOffset: '-2px' },
    '.cm-scroller': { flex: '1', fontFamily: 'var(--_mono)', lineHeight: '1.45' },
    '.cm-content': { padding: '6px 4px', caretColor: 'var(--_fg)' },
    '.cm-tooltip': { border: 'var(--_line)', background: 'var(--_surface)', color: 'var(--_fg)' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'var(--_mono)' },
    '.cm-tooltip.cm-tooltip-autocomplete > ul > li': { padding: '2px 6px' },
    '.cm-tooltip-autocomplete ul li[aria-selected]': {
      background: 'var(--_selected)',
      color: 'inherit',
      outline: '1px solid var(--_accent)',
      outlineOffset: '-1px',
    },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--_purple)' },
      { tag: tags.string, color: 'var(--_success)' },
      { tag: [tags.number, tags.bool, tags.null], color: 'var(--_accent)' },
    ]),
  ),
];
