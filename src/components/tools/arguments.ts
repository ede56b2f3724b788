import { css, html, LitElement, nothing, type TemplateResult } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { JsonSyntaxError, parseArguments } from '../../model/json-syntax.js';
import type { JsonObject } from '../../model/types.js';
import '../editor/json-editor.js';
import type { JsonEditor } from '../editor/json-editor.js';
import { baseStyles } from '../shared/base.styles.js';
import { define } from '../shared/define.js';
import { tell } from '../shared/events.js';
import { banner } from '../shared/notices.js';

/** A tool's arguments as text. Private. It tells its parent `edit`, with the text. */
export class Arguments extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host {
        display: flex;
        flex-direction: column;
        min-height: 0;
      }
      mcp-json-editor {
        flex: 1;
      }
    `,
  ];

  @property() text = '';
  @property({ attribute: false }) schema?: JsonObject;
  @state() private refused?: { text: string; message: string };
  @query('mcp-json-editor') private readonly editor?: JsonEditor;

  /** Whether the text may be sent. If not, the place is marked and the cause shown. */
  check(): boolean {
    try {
      parseArguments(this.text);
      return true;
    } catch (error) {
      if (!(error instanceof JsonSyntaxError)) throw error;
      this.refused = { text: this.text, message: error.message };
      this.editor?.reveal(error.offset);
      return false;
    }
  }

  protected override render(): TemplateResult {
    const onEdit = ({ detail }: CustomEvent<string>): void => tell(this, 'edit', (this.text = detail));
    return html`<div class="bar"><h3 class="grow">Arguments</h3></div>
      <mcp-json-editor label="Arguments" .value=${this.text} @edit=${onEdit}></mcp-json-editor>
      ${this.refused?.text === this.text ? banner('error', `Not sent. ${this.refused.message}.`) : nothing}`;
  }
}

define('mcp-arguments', Arguments);
