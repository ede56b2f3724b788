import { resolve } from 'node:path';

/** What stands between a first visit and its tool list. */
const CHUNKS = { client: 'src/transport/connection/connection.ts', panel: 'src/components/inspector/panel.ts' };
/** What a page with only a history loads. It must not come to need those chunks. */
const LIGHT_PAGE = ['src/index.ts', 'src/components/history/all-calls.ts', 'src/components/history/tool-sections.ts'];

function staticImports(paths, getModuleInfo) {
  const found = new Set(paths.map((path) => resolve(path)));
  for (const id of found) for (const imported of getModuleInfo(id).importedIds) found.add(imported);
  return found;
}

/** Rollup's `manualChunks`. Left alone, it splits these two into nine files, and each request costs. */
export function firstVisitChunks() {
  let light, chunks;
  return (id, { getModuleInfo }) => {
    light ??= staticImports(LIGHT_PAGE, getModuleInfo);
    chunks ??= Object.entries(CHUNKS).map(([name, path]) => [name, staticImports([path], getModuleInfo)]);
    return light.has(id) ? undefined : chunks.find(([, ids]) => ids.has(id))?.[0];
  };
}
