import type { FolderFingerprint, ProjectDescription } from '../../host/protocol.js';
import { jsonInText } from '../../util/json/json.js';
import { SavedState } from '../workbench/saved-state.js';

function isSameProject(a: FolderFingerprint, b: FolderFingerprint): boolean {
  if (a.origin && a.origin === b.origin) return true;
  return a.repository && b.repository ? a.repository === b.repository : a.folder === b.folder;
}

/**
 * The name of a host's project's store. The first project that this browser sees at a path gets the path's plain name,
 * under which earlier versions kept its history. Another project at that path gets a store of its own.
 */
export function projectStore({ id, fingerprint }: Pick<ProjectDescription, 'id' | 'fingerprint'>): string {
  const saved = new SavedState('localStorage', 'mcp-inspector-projects');
  const known = (jsonInText(saved.get(id) ?? '') ?? {}) as Record<string, FolderFingerprint>;
  const seen = Object.entries(known);
  const fresh = seen.length ? `project-${id}-${fingerprint.repository ?? fingerprint.folder}` : `project-${id}`;
  const store = seen.find(([, earlier]) => isSameProject(earlier, fingerprint))?.[0] ?? fresh;
  saved.set(id, JSON.stringify({ ...known, [store]: fingerprint }));
  return store;
}
