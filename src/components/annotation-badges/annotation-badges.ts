import { css, html, LitElement, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { declaredHints } from '../../model/definitions/hints.js';
import { isObject, jsonInText } from '../../util/json/json.js';
import type { ToolAnnotations } from '../../model/types.js';
import { baseStyles } from '../base/styles/base.styles.js';
import { customElement } from '../base/define.js';
import { Tooltips } from '../widgets/tooltips.js';
import { hintBadge, hintStyles } from '../widgets/hint-badge.js';

function fromAttribute(text: string | null): ToolAnnotations | undefined {
  const value = jsonInText(text ?? '');
  if (isObject(value)) return value;
  if (text && text !== 'null') console.error('<mcp-annotation-badges>: "annotations" must be a JSON object, not', text);
  return undefined;
}

/**
 * A badge for each hint that a tool declares as `true`. It works alone, and opens no database.
 *
 * @tag mcp-annotation-badges
 * @csspart badge - One hint.
 */
@customElement('mcp-annotation-badges')
export class McpAnnotationBadges extends LitElement {
  static override styles = [
    baseStyles,
    hintStyles,
    css`
      :host {
        display: inline-flex;
        flex-wrap: wrap;
        gap: 4px;
        background: none;
        vertical-align: middle;
      }
      :host([compact]) {
        flex-wrap: nowrap;
        gap: 2px;
      }
    `,
  ];

  /** The tool's annotations. As an attribute, JSON. */
  @property({ converter: { fromAttribute } }) annotations?: ToolAnnotations;
  /** Shows icons without their words. */
  @property({ type: Boolean, reflect: true }) compact = false;

  constructor() {
    super();
    new Tooltips(this);
  }

  protected override render(): TemplateResult {
    // Some frameworks hand an attribute's text to the property of the same name.
    const annotations = typeof this.annotations === 'string' ? fromAttribute(this.annotations) : this.annotations;
    return html`${declaredHints(annotations).map((hint) => hintBadge(hint, this.compact ? 'compact' : 'full'))}`;
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'mcp-annotation-badges': McpAnnotationBadges;
  }
}
