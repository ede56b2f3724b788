import { html } from 'lit';
import type { Token } from 'marked';
import type { Work } from '../../../../util/work.js';
import { MarkdownReader, tokensView } from '../../markdown/markdown.js';
import { sectionsOf } from '../../markdown/sections.js';
import { linesIn } from '../code.js';
import { lazily, summed } from '../lazy.js';
import { currentStart, marked, type Marks } from '../marks.js';
import { NODE_SPAN, type Part } from './part.js';

/** The visible text, without Markdown syntax. */
function wordsOf(block: Token): string {
  let words = '';
  tokensView([block], (text) => void (words += text));
  return words;
}

function blockView(block: Token, base: number, marks: Marks | undefined): unknown {
  let at = base;
  return tokensView([block], (text) => marked(text, (at += text.length) - text.length, marks));
}

/** Markdown, rendered. */
export function* markdownPart(text: string): Work<Part> {
  const reader = new MarkdownReader();
  const blocks: Token[] = [];
  const lines: number[] = [];
  for (const section of sectionsOf(text)) {
    for (const block of reader.blocksOf(section)) {
      blocks.push(block);
      lines.push(linesIn(block.raw.trim()) + 0.4);
    }
    yield;
  }
  const linesOf = summed(lines);
  return {
    lines: linesOf(0, blocks.length),
    draw({ marks }) {
      const wanted = Math.floor((currentStart(marks) ?? -1) / NODE_SPAN);
      const content = lazily({
        count: blocks.length,
        draw: (index) => blockView(blocks[index]!, index * NODE_SPAN, marks),
        linesOf,
        isWanted: (from, to) => wanted >= from && wanted < to,
      });
      return html`<div class="markdown">${content}</div>`;
    },
    *search(hits) {
      for (const [index, block] of blocks.entries()) yield* hits.collect(wordsOf(block), index * NODE_SPAN);
    },
  };
}
