import { ignorePathOf, type PrivateFolder } from './paths.js';
import type { ProjectFiles } from './project-files.js';

/** Keeps a folder out of git, whatever the ignore files above it say. Call it before writing anything there. */
export async function makePrivate(files: ProjectFiles, folder: PrivateFolder): Promise<void> {
  const path = ignorePathOf(folder);
  const rules = (await files.read(path)) ?? '';
  // Ours comes first, so that an exception of the user's still holds.
  if (!/^\*$/m.test(rules)) await files.write(path, `*\n${rules}`);
}
