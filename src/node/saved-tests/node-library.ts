import { TestLibrary } from '../../project/tests/test-library.js';
import type { NodeFiles } from '../node-files.js';
import { projectSecrets } from '../secrets/project-secrets.js';
import type { ServerConfig } from '../servers/server-config.js';

export function nodeLibrary(files: NodeFiles, servers: ServerConfig[] = []): TestLibrary {
  return new TestLibrary(files, (path, text) => files.create(path, text), projectSecrets(files.root, servers));
}
