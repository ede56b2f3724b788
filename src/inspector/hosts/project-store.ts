import type { FolderMarks, Launch } from '../../model/servers/bridge-protocol.js';
import { jsonInText } from '../../util/json/json.js';
import { SavedState } from '../workbench/saved-state.js';

function isSameProject(a: FolderMarks, b: FolderMarks): boolean {
  if (a.origin && a.origin === b.origin) return true;
  return a.repository && b.repository ? a.repository === b.repository : a.folder === b.folder;
}

/**
 * The name of a host's project's store. The first project that this browser sees at a path gets the path's plain name,
 * under which earlier versions kept its history. Another project at that path gets a store of its own.
 */
export function projectStore({ id, marks }: Pick<Launch['project'], 'id' | 'marks'>): string {
  const saved = new SavedState('localStorage', 'mcp-inspector-projects');
  const known = (jsonInText(saved.get(id) ?? '') ?? {}) as Record<string, FolderMarks>;
  const seen = Object.entries(known);
  const fresh = seen.length ? `project-${id}-${marks.repository ?? marks.folder}` : `project-${id}`;
  const store = seen.find(([, earlier]) => isSameProject(earlier, marks))?.[0] ?? fresh;
  saved.set(id, JSON.stringify({ ...known, [store]: marks }));
  return store;
}
