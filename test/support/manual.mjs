// Reads the manual's pages, so that tests check the Markdown itself.
import { marked } from 'marked';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { inRepo } from './cli.mjs';

const inDocs = readdirSync(inRepo('docs'), { recursive: true }).map((path) => `docs/${path.replaceAll('\\', '/')}`);
export const PAGES = ['README.md', 'vscode/README.md', ...inDocs.filter((path) => path.endsWith('.md'))];

/** As GitHub makes them. */
const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

/** A page's anchors, its links, and its code blocks, each with the `page#anchor` of the heading above it. */
export function readPage(page) {
  const found = { anchors: [], links: [], blocks: [] };
  marked.walkTokens(marked.lexer(readFileSync(inRepo(page), 'utf8')), ({ type, text, href, lang }) => {
    if (type === 'heading') found.anchors.push(anchorOf(text));
    if (type === 'link' || type === 'image') found.links.push(href);
    if (type === 'code') found.blocks.push({ place: `${page}#${found.anchors.at(-1)}`, lang, text });
  });
  return found;
}

export const BLOCKS = PAGES.flatMap((page) => readPage(page).blocks);

/** Hands out the manual's examples in some languages, and knows which were never asked for. */
export function examplesIn(...languages) {
  const unused = new Set(BLOCKS.filter(({ lang }) => languages.includes(lang)));
  return {
    /** The texts of the blocks in one language under one heading. It takes `count` of them, so a new one is noticed. */
    take(place, language, count = 1) {
      const blocks = BLOCKS.filter((block) => block.place === place && block.lang === language);
      assert.equal(blocks.length, count, `${language} examples at ${place}`);
      for (const block of blocks) unused.delete(block);
      return blocks.map(({ text }) => text);
    },
    unused: () => [...unused].map(({ place, lang }) => `${place} (${lang})`),
  };
}
