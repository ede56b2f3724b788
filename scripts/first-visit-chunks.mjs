// Rollup's `manualChunks`. Left alone, it splits a first visit into dozens of files, and each costs a request and bytes.
import { resolve } from 'node:path';
import { publicTags } from './tag-entries.mjs';

const idOf = (path) => resolve('src', path);
const idOfTag = (name) => idOf(publicTags.find(({ tag }) => tag === name).path);

const CLIENT = idOf('transport/connection/connection.ts');
const SERVERS = idOf('inspector/servers/held-servers.ts');
/** Servers read the last visit's tools as they begin to connect. */
const KNOWN_TOOLS = idOf('store/idb/known-tools.ts');
const PANEL = idOf('components/inspector/panel.ts');
/** The panel counts them on its Flagged tab. */
const RATED = idOf('store/idb/rated-records.ts');
/** What a page with a history loads before it shows a row. */
const HISTORY = [
  'components/history/all-calls.ts',
  'inspector/imports/import-export.ts',
  'store/idb/import-calls.ts',
].map(idOf);

/** Every tag imports the index of `@lit/context`, but only a provider uses these. */
const FOR_PROVIDERS = /context-provider|value-notifier/;

/** `plan` lists chunks as `[name, modules]`, and the first to hold a module takes it. */
function chunksBy(plan) {
  let chunks;
  return (id, { getModuleInfo }) => {
    chunks ??= plan(function staticImports(...ids) {
      const found = new Set(ids);
      for (const module of found) {
        const info = getModuleInfo(module);
        if (!info) throw new Error(`${import.meta.filename} names ${module}, which is not in the build.`);
        for (const imported of info.importedIds) found.add(imported);
      }
      return [...found];
    }).map(([name, modules]) => [name, new Set(modules)]);
    return chunks.find(([, modules]) => modules.has(id))?.[0];
  };
}

/** In the client's chunk, they would make the panel wait for the client. */
function sharedByClientAndPanel(importsOf) {
  const panel = new Set(importsOf(PANEL));
  return importsOf(CLIENT).filter((id) => panel.has(id));
}

export const bundleChunks = () =>
  chunksBy((importsOf) => [
    ['core', [...importsOf(idOf('index.ts')).slice(1), ...importsOf(...HISTORY)]],
    ['servers', [...importsOf(SERVERS, KNOWN_TOOLS), ...sharedByClientAndPanel(importsOf)]],
    ['client', importsOf(CLIENT)],
    ['panel', importsOf(PANEL, RATED)],
  ]);

export const tagChunks = () =>
  chunksBy((importsOf) => {
    const tags = new Set(publicTags.map(({ path }) => idOf(path)));
    /** A shared chunk must register no public tag. */
    const sharedBy = (...ids) => importsOf(...ids).filter((id) => !importsOf(id).some((other) => tags.has(other)));
    const lists = sharedBy(...['mcp-history', 'mcp-sessions-table'].map(idOfTag));
    const panel = new Set(importsOf(CLIENT, SERVERS, KNOWN_TOOLS, PANEL, RATED));
    const history = sharedBy(...HISTORY);
    return [
      ['hints', [idOf('components/widgets/hint-badge.ts')]],
      ['base', sharedBy(idOfTag('mcp-annotation-badges'))],
      ['core', [...lists, ...history.filter((id) => panel.has(id))].filter((id) => !FOR_PROVIDERS.test(id))],
      ['history', history.filter((id) => !FOR_PROVIDERS.test(id))],
      ['servers', [...sharedBy(SERVERS, KNOWN_TOOLS), ...sharedByClientAndPanel(importsOf)]],
      ['client', sharedBy(CLIENT)],
      ['panel', sharedBy(PANEL, RATED)],
    ];
  });
