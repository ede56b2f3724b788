import type { PropertyValues, TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { parseArguments } from '../../../util/json/syntax.js';
import { stringifyJson, type JsonObject } from '../../../util/json/json.js';
import { Field, type Typo } from '../../../model/schema/form/field.js';
import type { Warning } from '../../../model/schema/form/warnings.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { emit } from '../../base/private-events.js';
import { WatchingElement } from '../../base/watching-element.js';
import { fieldView, nameOf } from './field-view.js';
import { formStyles } from './form.styles.js';

/**
 * A form over the text of one JSON object, which must be valid. Private.
 * It emits `mcpi-edit`, with the text, and then `mcpi-typos`.
 */
@customElement('mcpi-schema-form')
export class SchemaForm extends WatchingElement {
  static override styles = [baseStyles, formStyles];

  @property() text = '';
  @property({ attribute: false }) schema?: JsonObject;
  @property({ attribute: false }) warnings: Warning[] = [];
  /** What was typed over `text` when it was last shown. */
  @property({ attribute: false }) typos: Typo[] = [];
  private root = new Field({});
  /** What `root` was built from, or has since made. */
  private shown: { text?: string; schema?: string } = {};

  /** If a field's text is not a value, focuses that field and returns the cause. */
  revealFault(): string | undefined {
    const { faulty } = this.root;
    if (faulty) this.focusOn(faulty);
    return faulty && `${nameOf(faulty)}: ${faulty.error}`;
  }

  protected override willUpdate(changed: PropertyValues): void {
    // A refreshed list brings an equal schema, which must not disturb what is being typed.
    const schema = changed.has('schema') ? stringifyJson(this.schema) : this.shown.schema;
    if (this.text === this.shown.text && schema === this.shown.schema) return;
    this.shown = { text: this.text, schema };
    this.root = new Field(this.schema);
    this.root.set(parseArguments(this.text));
    for (const typo of this.typos) this.root.restore(typo);
  }

  protected override render(): TemplateResult {
    return fieldView(this.root, { warnings: this.warnings, edited: (next) => this.edited(next) });
  }

  private edited(next?: Field): void {
    this.text = this.shown.text = stringifyJson(this.root.value, 2);
    this.requestUpdate();
    emit(this, 'mcpi-edit', this.text);
    emit(this, 'mcpi-typos', this.root.typos);
    if (next) void this.updateComplete.then(() => this.focusOn(next));
  }

  private focusOn({ id }: Field): void {
    const find = (selector: string): HTMLElement | null => this.renderRoot.querySelector(`#${id} ${selector}`);
    (find('> .line textarea') ?? find('> .line .add') ?? find(':is(textarea, select)') ?? find('button'))?.focus();
  }
}
