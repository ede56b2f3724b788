import { css, html, type TemplateResult } from 'lit';
import { property } from 'lit/decorators.js';
import { baseStyles } from '../../base/styles/base.styles.js';
import { customElement } from '../../base/define.js';
import { WatchingElement } from '../../base/watching-element.js';
import { MarkdownReader, tokensView } from './markdown.js';
import { markdownStyles } from './markdown.styles.js';

/** Python's docstrings keep their indentation, which Markdown would take for code. */
function dedented(text: string): string {
  const indents = [...text.matchAll(/\n( *)\S/g)].map(([, spaces = '']) => spaces.length);
  const least = Math.min(...indents);
  return least >= 4 && indents.length ? text.replaceAll(`\n${' '.repeat(least)}`, '\n').trimStart() : text;
}

/** A description, as Markdown. Private. */
@customElement('mcpi-description')
export class Description extends WatchingElement {
  static override styles = [
    baseStyles,
    markdownStyles,
    css`
      :host {
        background: none;
      }
      .markdown > :last-child {
        margin-bottom: 0;
      }
    `,
  ];

  @property() text = '';

  protected override render(): TemplateResult {
    return html`<div class="markdown">${tokensView(new MarkdownReader().blocksOf(dedented(this.text)))}</div>`;
  }
}
