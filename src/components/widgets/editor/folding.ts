import { type EditorState, type Extension, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view';

class Folded extends WidgetType {
  toDOM(): HTMLElement {
    return Object.assign(document.createElement('i'), { className: 'muted', textContent: 'the text below' });
  }
}

const fold = Decoration.replace({ widget: new Folded() });

/** Shows a short note in place of some spans, except for one that the caret is typing in. */
export function folding(foldsOf: (text: string) => [from: number, to: number][]): Extension {
  const foldsIn = ({ doc, selection: { main } }: EditorState): DecorationSet => {
    const spans = foldsOf(doc.toString()).filter(([from, to]) => main.head <= from || main.head >= to);
    return Decoration.set(
      spans.map((span) => fold.range(...span)),
      true,
    );
  };
  return StateField.define({
    create: foldsIn,
    update: (folds, { docChanged, state }) => (docChanged ? foldsIn(state) : folds),
    provide: (field) => [
      EditorView.decorations.from(field),
      EditorView.atomicRanges.of((view) => view.state.field(field)),
    ],
  });
}
