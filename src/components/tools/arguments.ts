import { css, html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { JsonSyntaxError, parseArguments } from '../../util/json/syntax.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import type { Typo } from '../../model/schema/form/field.js';
import { summaryOf, type Warning, warningsFor } from '../../model/schema/form/warnings.js';
import '../widgets/editor/json-editor.js';
import type { JsonEditor } from '../widgets/editor/json-editor.js';
import type { SchemaForm } from '../widgets/form/schema-form.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { banner } from '../widgets/notices.js';
import { emit, type PrivateEventOf } from '../base/private-events.js';
import { WatchingElement } from '../base/watching-element.js';
import '../widgets/form/schema-form.js';

const VALIDATION_DELAY_MS = 300;

function read(text: string): JsonObject | JsonSyntaxError {
  try {
    return parseArguments(text);
  } catch (error) {
    if (error instanceof JsonSyntaxError) return error;
    throw error;
  }
}

/**
 * A tool's arguments: one text, shown as JSON or as a form. Private.
 * It emits `mcpi-edit`, with the text, the form's `mcpi-typos`, and `mcpi-view` when the user picks one.
 */
@customElement('mcpi-arguments')
export class Arguments extends WatchingElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        min-height: 0;
      }
      mcpi-json-editor,
      mcpi-schema-form,
      .empty {
        flex: 1;
      }
      .banner {
        max-height: 64px;
        overflow: hidden;
        border-top: var(--_line);
        border-bottom: 0;
      }
    `,
  ];

  @property() text = '';
  @property({ attribute: false }) schema?: JsonObject;
  @property({ attribute: false }) typos: Typo[] = [];
  @property({ attribute: false }) isForm = false;
  @state() private refusal?: string;
  @state() private warnings: Warning[] = [];
  @query('mcpi-json-editor') private readonly editor?: JsonEditor;
  @query('mcpi-schema-form') private readonly form?: SchemaForm;
  private timer?: ReturnType<typeof setTimeout>;

  /** Whether the text may be sent. If not, the place is marked and the cause shown. A schema mismatch may be. */
  check(consequence = 'Not sent'): boolean {
    const value = read(this.text);
    const error = value instanceof JsonSyntaxError ? value : undefined;
    if (error) this.editor?.reveal(error.offset);
    const cause = error?.message ?? this.form?.revealFault();
    this.refusal = cause && `${consequence}. ${cause}.`;
    return !cause;
  }

  override focus(): void {
    this.scrollIntoView({ block: 'nearest' });
    if (this.editor) this.editor.reveal(0);
    else this.renderRoot.querySelector('button')?.focus();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('text')) this.refusal = undefined;
    // Only the editor can show a draft that is not JSON.
    if (this.isForm && read(this.text) instanceof JsonSyntaxError) this.isForm = false;
    if (changed.has('text') || changed.has('schema')) {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.validate(), VALIDATION_DELAY_MS);
    }
  }

  protected override render(): TemplateResult {
    const { text, schema, warnings, refusal } = this;
    return html`<div class="bar">
        <h3 class="grow">Arguments</h3>
        <button class="quiet" aria-pressed=${this.isForm} @click=${() => this.show(true)}>Form</button>
        <button class="quiet" aria-pressed=${!this.isForm} @click=${() => this.show(false)}>JSON</button>
      </div>
      ${
        this.isForm
          ? html`<mcpi-schema-form
              .text=${text}
              .schema=${schema}
              .warnings=${warnings}
              .typos=${this.typos}
              @mcpi-edit=${this.onEdit}
              @mcpi-typos=${({ detail }: PrivateEventOf<'mcpi-typos'>) => emit(this, 'mcpi-typos', detail)}
            ></mcpi-schema-form>`
          : html`<mcpi-json-editor
              label="Arguments"
              .value=${text}
              .schema=${schema}
              .warnings=${warnings}
              @mcpi-edit=${this.onEdit}
            ></mcpi-json-editor>`
      }
      ${refusal ? banner('error', refusal) : nothing}
      ${warnings.length && !refusal ? banner('warning', `${summaryOf(warnings)} You can still send it.`) : nothing}`;
  }

  private onEdit({ detail }: PrivateEventOf<'mcpi-edit'>): void {
    this.refusal = undefined;
    emit(this, 'mcpi-edit', (this.text = detail));
  }

  private show(isForm: boolean): void {
    this.refusal = undefined;
    if (isForm && !this.isForm && !this.check('The form needs valid JSON')) return;
    // The JSON holds a field's last good value, not what was typed after it.
    if (!isForm && this.isForm && !this.check('Correct or clear this first')) return;
    this.isForm = isForm;
    emit(this, 'mcpi-view', isForm ? 'form' : 'json');
  }

  private validate(): void {
    const { text, schema } = this;
    const value = read(text);
    const warnings = value instanceof JsonSyntaxError || !isObject(schema) ? [] : warningsFor(schema, value);
    if (warnings.length || this.warnings.length) this.warnings = warnings;
  }
}
