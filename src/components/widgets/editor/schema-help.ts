import { type CompletionContext, type CompletionResult, insertCompletionText } from '@codemirror/autocomplete';
import type { Diagnostic } from '@codemirror/lint';
import { rangesByPointer, suggestionsAt } from '../../../model/schema/form/suggestions.js';
import type { Warning } from '../../../model/schema/form/warnings.js';

/** Completion is offered unasked only inside a word or a string, so that Enter after a finished one adds a line. */
export function completions({ state, pos, explicit }: CompletionContext, schema: unknown): CompletionResult | null {
  if (!schema || (!explicit && !/[^\s,:[\]{}]/.test(state.sliceDoc(pos - 1, pos)))) return null;
  const { from, to, options } = suggestionsAt(state.doc.toString(), pos, schema);
  const typed = state.sliceDoc(from, pos);
  if (!explicit && (!typed || options.some(({ label }) => label === typed))) return null;
  return {
    from,
    options: options.map(({ insert, ...option }) => ({
      ...option,
      apply: (view, _option, start, caret) =>
        view.dispatch(insertCompletionText(view.state, insert, start, caret + to - pos)),
    })),
  };
}

export function warningDiagnostics(text: string, warnings: Warning[]): Diagnostic[] {
  if (!warnings.length) return [];
  const places = rangesByPointer(text);
  return warnings.flatMap(({ pointer, message }) => {
    const place = places.get(pointer);
    return place ? [{ from: place[0], to: place[1], severity: 'warning', message }] : [];
  });
}
