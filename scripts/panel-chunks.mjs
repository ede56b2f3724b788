import { resolve } from 'node:path';

const ROOTS = [
  'index',
  'components/inspector/panel',
  'components/history/all-calls',
  'transport/connection/connection',
];

/**
 * Rollup gives each set of views that share a module a file of its own, which made the panel start from twenty.
 * Here it starts from three: the core, which a page with only the history loads too, the MCP client, and the rest.
 */
export function panelChunks() {
  let imported;
  return (id, { getModuleInfo }) => {
    imported ??= ROOTS.map((file) => {
      const ids = new Set([resolve(`src/${file}.ts`)]);
      for (const each of ids) for (const next of getModuleInfo(each).importedIds) ids.add(next);
      return ids;
    });
    const [byEntry, byPanel, byHistory, byClient] = imported.map((ids) => ids.has(id));
    if (byEntry || ((byPanel || byClient) && byHistory)) return 'core';
    if (byPanel) return 'panel';
    if (byClient) return /node_modules|[/\\]transport[/\\]/.test(id) ? 'client' : 'panel';
    return undefined;
  };
}
