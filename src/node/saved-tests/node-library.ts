import { TestLibrary } from '../../project/tests/test-library.js';
import type { NodeFiles } from '../node-files.js';

export function nodeLibrary(files: NodeFiles): TestLibrary {
  return new TestLibrary(files, (path, text) => files.create(path, text));
}
