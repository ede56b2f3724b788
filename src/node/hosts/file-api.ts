import type { FileApi } from '../../host/protocol.js';
import { isInspectorFile, isInspectorFolder } from '../../project/paths.js';
import type { Patch } from '../../project/project-files.js';
import { anAmount, aString, expect, type Kind } from '../../util/json/fields.js';
import type { NodeFiles } from '../node-files.js';

/** An API whose arguments come from a page, and have yet to be checked. */
export type Unchecked<Api> = {
  [M in keyof Api]: Api[M] extends (...args: never[]) => infer Result ? (...args: unknown[]) => Result : never;
};

const isRange = (part: unknown): boolean => Array.isArray(part) && part.length === 2 && part.every(Number.isInteger);

const aPatch: Kind<Patch> = {
  expected: 'a list of strings and ranges',
  read: (value) =>
    Array.isArray(value) && value.every((part) => typeof part === 'string' || isRange(part)) ? value : undefined,
};

function allowed(path: unknown, isAllowed = isInspectorFile): string {
  if (typeof path === 'string' && isAllowed(path)) return path;
  throw new Error(`${JSON.stringify(path)} is not one of the inspector's files.`);
}

/** What a page may do in the project folder: reach the inspector's own files, and no others. */
export const fileApi = (files: NodeFiles): Unchecked<FileApi> => ({
  list: (path) => files.list(allowed(path, isInspectorFolder)),
  stat: (path) => files.stat(allowed(path)),
  remove: (path) => files.remove(allowed(path)),
  read: (path) => files.read(allowed(path)),
  readConflict: (path) => files.readConflict(allowed(path)),
  readVersioned: (path, known) => files.readVersioned(allowed(path), aString.read(known)),
  write: (path, text) => files.write(allowed(path), expect(text, aString, 'text')),
  writeIfUnchanged: (path, text, version) =>
    files.writeIfUnchanged(allowed(path), expect(text, aString, 'text'), expect(version, aString, 'version')),
  patchIfUnchanged: (path, patch, version) =>
    files.patchIfUnchanged(allowed(path), expect(patch, aPatch, 'patch'), expect(version, aString, 'version')),
  async readBase64(path, offset, length) {
    const range = [expect(offset, anAmount, 'offset'), expect(length, anAmount, 'length')] as const;
    return (await files.readBytes(allowed(path), ...range))?.toString('base64');
  },
});
