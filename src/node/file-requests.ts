import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { anAmount, aString, Fields, oneOf } from '../util/json/fields.js';
import { isInspectorFile, isInspectorFolder } from '../project/paths.js';
import { ifPresent, type NodeFiles } from './node-files.js';

export class RefusedError extends Error {
  override name = 'RefusedError';
}

/** A link could lead out of the project, or to a file in it that holds secrets, so none is followed. */
async function refuseLinks(root: string, path: string): Promise<void> {
  const segments = path.split('/');
  for (let depth = 1; depth <= segments.length; depth++) {
    const partial = segments.slice(0, depth).join('/');
    if ((await ifPresent(lstat(join(root, partial))))?.isSymbolicLink()) {
      throw new RefusedError(`${partial} is a symbolic link, which the inspector does not follow.`);
    }
  }
}

/** Performs a page's `FileRequest`, on the inspector's own files only. */
export async function answerFileRequest(files: NodeFiles, request: unknown): Promise<unknown> {
  const fields = new Fields(request, 'request');
  const op = fields.required('op', oneOf(['read', 'write', 'list', 'remove', 'stat', 'readBytes'] as const));
  const path = fields.required('path', aString);
  if (!(op === 'list' ? isInspectorFolder(path) : isInspectorFile(path))) {
    throw new RefusedError(`${JSON.stringify(path)} is not one of the inspector's files.`);
  }
  await refuseLinks(files.root, path);
  if (op === 'write') return files.write(path, fields.required('text', aString));
  if (op !== 'readBytes') return files[op](path);
  const bytes = await files.readBytes(path, fields.required('offset', anAmount), fields.required('length', anAmount));
  return bytes && Buffer.from(bytes).toString('base64');
}
