import { anAmount, aString, Fields, oneOf } from '../util/json/fields.js';
import { isInspectorFile, isInspectorFolder } from '../project/paths.js';
import { type NodeFiles, RefusedError } from './node-files.js';

const anOperation = oneOf([
  'read',
  'readVersioned',
  'write',
  'writeIfUnchanged',
  'list',
  'remove',
  'stat',
  'readBytes',
] as const);

/** Performs a page's `FileRequest`, on the inspector's own files only. */
export async function answerFileRequest(files: NodeFiles, request: unknown): Promise<unknown> {
  const fields = new Fields(request, 'request');
  const op = fields.required('op', anOperation);
  const path = fields.required('path', aString);
  if (!(op === 'list' ? isInspectorFolder(path) : isInspectorFile(path))) {
    throw new RefusedError(`${JSON.stringify(path)} is not one of the inspector's files.`);
  }
  if (op === 'write') return files.write(path, fields.required('text', aString));
  if (op === 'writeIfUnchanged') {
    return files.writeIfUnchanged(path, fields.required('text', aString), fields.required('version', aString));
  }
  if (op === 'readVersioned') return files.readVersioned(path, fields.optional('known', aString));
  if (op !== 'readBytes') return files[op](path);
  const bytes = await files.readBytes(path, fields.required('offset', anAmount), fields.required('length', anAmount));
  return bytes && Buffer.from(bytes).toString('base64');
}
