import { IGNORE_PATH } from './paths.js';
import type { ProjectFiles } from './project-files.js';

/** Keeps results and traffic out of git. An ignore file that is already there is the user's. */
export async function ensureIgnoreFile(files: ProjectFiles): Promise<void> {
  if (typeof (await files.read(IGNORE_PATH)) !== 'string') await files.write(IGNORE_PATH, 'results/\ntraffic/\n');
}
