import { autocompletion, closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { bracketMatching, indentOnInput } from '@codemirror/language';
import { type Diagnostic, forceLinting, linter } from '@codemirror/lint';
import { Prec, StateEffect } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap } from '@codemirror/view';
import { css, type PropertyValues } from 'lit';
import { property } from 'lit/decorators.js';
import { JsonSyntaxError, parseArguments } from '../../../util/json/syntax.js';
import type { Warning } from '../../../model/schema/form/warnings.js';
import type { JsonObject } from '../../../util/json/json.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { emit } from '../../base/private-events.js';
import { WatchingElement } from '../../base/watching-element.js';
import { completions, warningDiagnostics } from './schema-help.js';
import { theme } from './theme.js';
import { folding } from './folding.js';

const warningsChanged = StateEffect.define<null>();

function diagnostics({ state: { doc } }: EditorView, warnings: Warning[]): Diagnostic[] {
  try {
    parseArguments(doc.toString());
    return warningDiagnostics(doc.toString(), warnings);
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    // An error at the very end marks the last character, since an empty range is easy to miss.
    const from = Math.max(0, Math.min(error.offset, doc.length - 1));
    return [
      { from, to: Math.min(from + Math.max(error.length, 1), doc.length), severity: 'error', message: error.reason },
    ];
  }
}

/** CodeMirror for one JSON object. Private. It emits `mcpi-edit`, with the text. */
@customElement('mcpi-json-editor')
export class JsonEditor extends WatchingElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        min-height: 0;
      }
    `,
  ];

  @property() value = '';
  /** The text box's accessible name. */
  @property() label = '';
  /** Supplies the completions. */
  @property({ attribute: false }) schema?: JsonObject;
  /** Marked in the text while it has no syntax error. */
  @property({ attribute: false }) warnings: Warning[] = [];
  /** The spans of a text that are edited elsewhere, and so are folded here. */
  @property({ attribute: false }) foldsOf?: (text: string) => [from: number, to: number][];
  private view?: EditorView;

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.view?.destroy();
    this.view = undefined;
  }

  override focus(): void {
    void this.updateComplete.then(() => this.view?.focus());
  }

  /** Marks a syntax error now, and puts the caret on it. */
  reveal(offset: number): void {
    if (!this.view) return;
    forceLinting(this.view);
    this.view.dispatch({ selection: { anchor: Math.min(offset, this.view.state.doc.length) }, scrollIntoView: true });
    this.view.focus();
  }

  protected override updated(changed: PropertyValues): void {
    if (!this.isConnected) return;
    const view = (this.view ??= this.createView());
    if (changed.has('value') && this.value !== view.state.doc.toString()) {
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: this.value } });
    }
    if (changed.get('warnings')) view.dispatch({ effects: warningsChanged.of(null) });
  }

  private createView(): EditorView {
    return new EditorView({
      doc: this.value,
      parent: this.renderRoot,
      root: this.renderRoot as ShadowRoot,
      extensions: [
        // The default would add a line. The key bubbles on, to whoever runs the JSON.
        Prec.highest(keymap.of(['Ctrl-Enter', 'Meta-Enter'].map((key) => ({ key, run: () => true })))),
        keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
        history(),
        // The caret and the selection are the browser's own: drawn ones cost a second frame for each keystroke.
        highlightSpecialChars(),
        json(),
        closeBrackets(),
        bracketMatching(),
        indentOnInput(),
        autocompletion({ icons: false, override: [(context) => completions(context, this.schema)] }),
        linter((view) => diagnostics(view, this.warnings), {
          delay: 300,
          needsRefresh: ({ transactions }) => transactions.some(({ effects }) => effects[0]?.is(warningsChanged)),
        }),
        this.foldsOf ? folding(this.foldsOf) : [],
        theme,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': this.label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && state.doc.toString() !== this.value)
            emit(this, 'mcpi-edit', (this.value = state.doc.toString()));
        }),
      ],
    });
  }
}
