import { css, html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { type Field, fieldsOf, MAX_FIELDS } from '../../model/definitions/parameter-tree.js';
import { hasUnlistedParameters, typeOf } from '../../model/definitions/parameters.js';
import type { Tool } from '../../model/types.js';
import { stringifyJson } from '../../util/json/json.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { copyText } from '../base/files.js';
import { RestrictedElement } from '../base/restricted-element.js';
import { icon } from '../widgets/icons.js';
import { codeStyles, textView } from '../widgets/result/code.js';

const MAX_INDENT = 8;

function fieldView({ name, depth, type, required, description, limits }: Field): TemplateResult {
  return html`<tr>
    <th scope="row">
      <code><span aria-hidden="true" class="indent">${'│ '.repeat(Math.min(depth, MAX_INDENT))}</span>${name}</code>
    </th>
    <td><code class="key">${type}</code> ${required ? html`<span class="required">required</span>` : nothing}</td>
    <td>${description} ${limits.map((limit) => html`<code class="limit">${limit}</code> `)}</td>
  </tr>`;
}

function schemaView(title: string, schema: unknown, whenEmpty: string): TemplateResult {
  const fields = fieldsOf(schema);
  if (!fields.length) return html`<p><b>${title}</b> <span class="muted">${whenEmpty}</span></p>`;
  return html`<table aria-label=${title}>
      <thead>
        <tr>
          <th scope="col">${title}</th>
          <th scope="col">Type</th>
          <th scope="col">Description and limits</th>
        </tr>
      </thead>
      <tbody>
        ${fields.slice(0, MAX_FIELDS).map(fieldView)}
      </tbody>
    </table>
    ${fields.length > MAX_FIELDS ? html`<p class="muted">These are the first ${MAX_FIELDS}. The JSON has all.</p>` : nothing}`;
}

/** All of a tool's definition: its parameters and its output at every depth, and its JSON. Private. */
@customElement('mcpi-definition')
export class Definition extends RestrictedElement {
  static override styles = [
    baseStyles,
    codeStyles,
    css`
      :host {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 8px;
        container-type: inline-size;
      }
      :host > * {
        font-size: var(--_small);
      }
      table {
        width: 100%;
        border-collapse: collapse;
        table-layout: fixed;
      }
      :is(th, td) {
        padding: 2px 6px;
        border-bottom: var(--_line);
        font-weight: normal;
        text-align: start;
        vertical-align: top;
      }
      thead th {
        background: var(--_surface);
        font-weight: 600;
      }
      thead th:not(:last-child) {
        width: 26%;
      }
      .indent {
        color: var(--_border);
        white-space: pre;
      }
      .required {
        color: var(--_warning);
      }
      .limit {
        padding: 0 3px;
        border-radius: 3px;
        background: var(--_surface);
        color: var(--_muted);
      }
      summary {
        font-weight: 600;
        cursor: pointer;
      }
      details button {
        float: inline-end;
      }
      @container (width < 480px) {
        thead th + th {
          display: none;
        }
        tr {
          display: flex;
          flex-wrap: wrap;
          border-bottom: var(--_line);
        }
        tr > * {
          border: 0;
        }
        thead th:first-child,
        td:last-child {
          width: 100%;
        }
      }
    `,
  ];

  @property({ attribute: false }) tool!: Tool;
  @state() private showsJson = false;

  protected override render(): TemplateResult {
    const { inputSchema, outputSchema } = this.tool;
    const output = outputSchema === undefined ? 'It declares no outputSchema.' : `Its type is ${typeOf(outputSchema)}.`;
    const onToggle = ({ target }: Event): void => void (this.showsJson = (target as HTMLDetailsElement).open);
    return html`${schemaView('Parameters', inputSchema, hasUnlistedParameters(inputSchema) ? 'Free-form.' : 'None.')}
      ${schemaView('Output', outputSchema, output)} ${this.renderProblem()}
      <details @toggle=${onToggle}>
        <summary>Raw JSON</summary>
        ${this.showsJson ? this.renderJson() : nothing}
      </details>`;
  }

  private renderJson(): TemplateResult {
    const json = stringifyJson(this.tool, 2);
    const copy = html`<button @click=${() => this.attempt(() => copyText(json))}>${icon('copy')} Copy JSON</button>`;
    return html`${this.allows('copy') ? copy : nothing}${textView(json, { isJson: true })}`;
  }
}
