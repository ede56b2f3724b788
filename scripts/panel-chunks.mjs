import { resolve } from 'node:path';

/**
 * Rollup gives each set of views that share a module a file of its own, which made the panel start from twenty.
 * Here it starts from two: the core, which a page with only the history loads too, and the rest.
 */
export function panelChunks() {
  let imported;
  return (id, { getModuleInfo }) => {
    imported ??= ['index', 'components/inspector/panel', 'components/history/all-calls'].map((file) => {
      const ids = new Set([resolve(`src/${file}.ts`)]);
      for (const each of ids) for (const next of getModuleInfo(each).importedIds) ids.add(next);
      return ids;
    });
    const [byEntry, byPanel, byHistory] = imported.map((ids) => ids.has(id));
    if (byEntry || (byPanel && byHistory)) return 'core';
    return byPanel ? 'panel' : undefined;
  };
}
