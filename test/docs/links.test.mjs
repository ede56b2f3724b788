import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { test } from 'node:test';
import { inRepo } from '../support/cli.mjs';
import { PAGES, readPage } from '../support/manual.mjs';

const pages = new Map(PAGES.map((page) => [page, readPage(page)]));

function exists(place) {
  const [path, anchor] = place.split('#');
  return existsSync(inRepo(path)) && (!anchor || Boolean(pages.get(path)?.anchors.includes(anchor)));
}

const placesLinkedFrom = (page) =>
  pages
    .get(page)
    .links.filter((href) => !/^https?:/.test(href))
    .map((href) => (href.startsWith('#') ? page + href : posix.join(posix.dirname(page), href)));

const mentions = (file, pattern) => readFileSync(inRepo(file), 'utf8').match(pattern) ?? [];
const brokenIn = (files, placesOf) =>
  files.flatMap((file) => placesOf(file).flatMap((place) => (exists(place) ? [] : `${file}: ${place}`)));

test('every link of the manual leads to a file and a heading', () => {
  assert.deepEqual(brokenIn(PAGES, placesLinkedFrom), []);
});

test('the README links to every page', () => {
  const linked = placesLinkedFrom('README.md');
  const unlinked = PAGES.filter((page) => page.startsWith('docs/') && !linked.includes(page));
  assert.deepEqual(unlinked, []);
});

test('every path of this repository that the manual names is there', () => {
  const paths = /(?<=`)(src|test|scripts|bench|demo(?!\/dist))\/[\w./-]+(?=`)/g;
  assert.deepEqual(
    brokenIn(PAGES, (page) => mentions(page, paths)),
    [],
  );
});

test('every page that the code names is there', () => {
  const files = ['src', 'schemas', 'scripts', 'demo', 'bench', 'vscode']
    .flatMap((folder) => readdirSync(inRepo(folder), { recursive: true }).map((path) => `${folder}/${path}`))
    .filter((path) => /\.(ts|m?js|json|html)$/.test(path) && !/\b(dist|node_modules)\b/.test(path));
  assert.deepEqual(
    brokenIn([...files, 'eslint.config.mjs'], (file) => mentions(file, /\bdocs\/[\w/-]+\.md(#[\w-]+)?/g)),
    [],
  );
});
