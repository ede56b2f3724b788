import { characterEntities } from 'character-entities';
import { html, nothing } from 'lit';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { webUrl } from '../../../model/calls/content.js';

/** All text from the server passes through this on its way to the page, in reading order. */
export type Write = (text: string) => unknown;

const DEEP_QUOTE = /^(?: *>){30}/m;
const ENTITY = /&(?:#(\d{1,7})|#x([\da-f]{1,6})|(\w+));/gi;

/** marked leaves entities for an HTML parser to read. */
const decoded = (text: string): string =>
  text.replace(ENTITY, (entity, decimal?: string, hex?: string, name?: string) => {
    if (name) return Object.hasOwn(characterEntities, name) ? characterEntities[name]! : entity;
    const code = hex ? parseInt(hex, 16) : Number(decimal);
    return code && code <= 0x10ffff ? String.fromCodePoint(code) : entity;
  });

const asText = (text: string): Token => ({ type: 'code', raw: text, text });

const levels = new WeakMap<Token, number>();

/** Lexes the sections of one text in turn. */
export class MarkdownReader {
  private level = 1;
  /** The number of the next item, if the last section ended in a numbered list. */
  private nextItem?: number;

  blocksOf(section: string): Token[] {
    let blocks: Token[];
    // Each level of a quote lexes all of it again.
    if (DEEP_QUOTE.test(section)) return [asText(section)];
    try {
      blocks = Lexer.lex(section, { gfm: true, breaks: true });
    } catch (error) {
      if (!(error instanceof Error && /recursion|call stack/.test(error.message))) throw error;
      return [asText(section)]; // Lists or emphasis nested by the thousand.
    }
    // The page has the first level, and a screen reader's outline must skip none.
    for (const block of blocks) {
      if (block.type === 'heading') levels.set(block, (this.level = Math.min(block.depth, this.level) + 1));
    }
    const shown = blocks.filter(({ type }) => type !== 'space' && type !== 'def');
    const [first, last] = [shown[0], shown.at(-1)].map((block) =>
      block?.type === 'list' && block.ordered ? (block as Tokens.List) : undefined,
    );
    // A list that was cut goes on counting.
    if (first && this.nextItem !== undefined) first.start = this.nextItem;
    this.nextItem = last && Number(last.start) + last.items.length;
    return shown;
  }
}

function tableView({ header, rows }: Tokens.Table, write: Write): unknown {
  const inner = ({ tokens }: Tokens.TableCell): unknown => [tokensView(tokens, write), write('\n')];
  const heading = (cell: Tokens.TableCell): unknown =>
    cell.text ? html`<th class=${cell.align ?? ''}>${inner(cell)}</th>` : html`<td></td>`;
  return html`<table>
    <thead>
      <tr>
        ${header.map(heading)}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (row) =>
          html`<tr>
            ${row.map((cell) => html`<td class=${cell.align ?? ''}>${inner(cell)}</td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

function linkView({ href: address, text }: Tokens.Link | Tokens.Image, content: () => unknown, write: Write): unknown {
  const href = webUrl(decoded(address));
  // An email address that was linked by itself.
  if (!href && address === `mailto:${text}`) return content();
  if (!href) return [content(), html`<span class="muted">${write(` (${address.slice(0, 200)})`)}</span>`];
  return html`<a href=${href} title=${href} target="_blank" rel="noopener noreferrer">${content()}</a>`;
}

function tokenView(token: MarkedToken, write: Write): unknown {
  const inner = (): unknown => tokensView((token as Tokens.Generic).tokens ?? [], write);
  switch (token.type) {
    case 'heading':
      return html`<p role="heading" aria-level=${levels.get(token) ?? 2} class="h${token.depth}">${inner()}</p>`;
    case 'paragraph':
      return html`<p>${inner()}</p>`;
    case 'blockquote':
      return html`<blockquote>${inner()}</blockquote>`;
    case 'list': {
      const items = tokensView(token.items, write);
      // prettier-ignore
      return token.ordered ? html`<ol start=${Number(token.start)}>${items}</ol>` : html`<ul>${items}</ul>`;
    }
    case 'list_item':
      return html`<li>${inner()}${write('\n')}</li>`;
    case 'checkbox':
      return write(token.checked ? '☑ ' : '☐ ');
    case 'table':
      return tableView(token, write);
    case 'code':
      return html`<pre>${write(token.text)}</pre>`;
    case 'codespan':
      return html`<code>${write(token.text)}</code>`;
    case 'strong':
      return html`<strong>${inner()}</strong>`;
    case 'em':
      return html`<em>${inner()}</em>`;
    case 'del':
      return html`<del>${inner()}</del>`;
    case 'link':
      return linkView(token, () => (token.text ? inner() : write(token.href)), write);
    case 'image':
      return linkView(token, () => write(`[image${token.text && `: ${token.text}`}]`), write);
    case 'html':
      return token.block ? html`<pre>${write(token.raw.trimEnd())}</pre>` : write(token.raw);
    case 'text':
      return token.tokens ? inner() : write(decoded(token.text));
    case 'escape':
      return write(token.text);
    case 'br':
      return html`${write(' ')}<br />`;
    case 'hr':
      return html`<hr />`;
    case 'space':
    case 'def':
      return nothing;
  }
}

/** Markdown's tokens as elements. Raw HTML stays text, an image is only named, and only web links can be opened. */
export const tokensView = (tokens: Token[], write: Write = String): unknown =>
  tokens.map((token) => tokenView(token as MarkedToken, write));
