import { readdirSync, readFileSync } from 'node:fs';
import { posix, resolve, sep } from 'node:path';

const PUBLIC_TAG = /@tag (?<tag>mcp-[\w-]+)[^]*?export class (?<name>\w+) extends (?<base>\w+)/;

/** Every element that has a `@tag` in its JSDoc: `{ tag, name, base, path }`, where the path starts in `src`. */
export const publicTags = readdirSync(new URL('../src/components', import.meta.url), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => posix.join('components', ...file.split(sep)))
  .map((path) => ({
    ...PUBLIC_TAG.exec(readFileSync(new URL(`../src/${path}`, import.meta.url), 'utf8'))?.groups,
    path,
  }))
  .filter(({ tag }) => tag);

/** A tag that uses an inspector loads `getInspector` anyway, and its page needs that to reach the same one. */
function entryCode({ name, base, path }, specifierOf) {
  const exported = [[name, path], ...(base === 'LitElement' ? [] : [['getInspector', 'inspector/inspector.ts']])];
  return exported.map(([what, from]) => `export { ${what} } from ${JSON.stringify(specifierOf(from))};\n`).join('');
}

/** A Rollup plugin that writes the types of each `tags/<tag>.js`. */
export const tagTypes = {
  name: 'tag-types',
  generateBundle() {
    for (const element of publicTags) {
      const source = `${entryCode(element, (path) => `../${path.replace(/\.ts$/, '.js')}`)}export type * from '../index.js';\n`;
      this.emitFile({ type: 'asset', fileName: `tags/${element.tag}.d.ts`, source });
    }
  },
};

const entries = new Map(publicTags.map((element) => [`\0${element.tag}`, element]));

/** A Rollup plugin that makes each tag an entry, with this in front of its name. */
export const tagEntries = (folder = '') => ({
  name: 'tag-entries',
  options: (options) => ({
    ...options,
    input: { ...options.input, ...Object.fromEntries([...entries].map(([id, { tag }]) => [folder + tag, id])) },
  }),
  resolveId: (id) => (entries.has(id) ? id : null),
  load: (id) => (entries.has(id) ? entryCode(entries.get(id), (path) => resolve('src', path)) : null),
});
