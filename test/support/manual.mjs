// Reads the manual's pages, so that tests check the Markdown itself.
import { marked } from 'marked';
import assert from 'node:assert/strict';
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, inRepo, tempFolder } from './cli.mjs';

const inDocs = readdirSync(inRepo('docs'), { recursive: true }).map((path) => `docs/${path.replaceAll('\\', '/')}`);
export const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  'vscode/README.md',
  ...inDocs.filter((path) => path.endsWith('.md')),
];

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
    unused: () => [...unused].map(({ place, lang }) => `${place} (${lang})`).sort(),
  };
}

/** The project that the manual speaks of: this package is installed, and `server.js` is the tracker. */
export function manualProject(files = {}) {
  const root = tempFolder({
    'package.json': '{"type":"module"}',
    'server.js': readFileSync(inRepo('test/support/servers/tracker.mjs')),
    'node_modules/.bin/mcp-inspector-elements': `#!/usr/bin/env node\nimport(${JSON.stringify(CLI)});\n`,
    ...files,
  });
  const modules = join(root, 'node_modules');
  chmodSync(join(modules, '.bin/mcp-inspector-elements'), 0o755);
  symlinkSync(inRepo('.'), join(modules, 'mcp-inspector-elements'), 'junction');
  for (const name of ['zod', '@modelcontextprotocol']) {
    symlinkSync(inRepo(`node_modules/${name}`), join(modules, name), 'junction');
  }
  return root;
}
