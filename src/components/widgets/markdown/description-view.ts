import { html } from 'lit';
import { looksLikeMarkdown } from '../../../util/text/markdown.js';
import { Chunk } from '../../base/chunk.js';

/** A longer one stays plain, since it would be lexed and drawn in one go. */
const LONGEST = 20_000;

const markdown = new Chunk('Markdown view', () => import('./description.js'));

/** A server's description of something: rendered if it is Markdown, and plain until that code has loaded. */
export function descriptionView(text: string): unknown {
  const plain = html`<p class="description">${text}</p>`;
  if (text.length > LONGEST || !looksLikeMarkdown(text)) return plain;
  return markdown.render(() => html`<mcpi-description .text=${text}></mcpi-description>`, plain);
}
