import { anAmount, anArray, aString, expect, Fields, type Kind, oneOf } from '../util/json/fields.js';
import { isInspectorFile, isInspectorFolder } from '../project/paths.js';
import type { Patch } from '../project/project-files.js';
import { type NodeFiles, RefusedError } from './node-files.js';
import { projectSecrets } from './secrets/project-secrets.js';
import type { ServerConfig } from './servers/server-config.js';

const anOperation = oneOf([
  'read',
  'readVersioned',
  'write',
  'writeIfUnchanged',
  'patchIfUnchanged',
  'list',
  'remove',
  'stat',
  'readBytes',
  'readConflict',
  'findSecrets',
  'testVariables',
] as const);

const isRange = (part: unknown): boolean => Array.isArray(part) && part.length === 2 && part.every(Number.isInteger);

const aPatch: Kind<Patch> = {
  expected: 'a list of strings and ranges',
  read: (value) =>
    Array.isArray(value) && value.every((part) => typeof part === 'string' || isRange(part)) ? value : undefined,
};

/** Performs a page's `FileRequest`, on the inspector's own files only. */
export async function answerFileRequest(files: NodeFiles, request: unknown, servers: ServerConfig[]): Promise<unknown> {
  const fields = new Fields(request, 'request');
  const op = fields.required('op', anOperation);
  if (op === 'testVariables') return projectSecrets(files.root, servers).variables();
  if (op === 'findSecrets') {
    const texts = fields.required('texts', anArray).map((text) => expect(text, aString, fields.pathOf('texts')));
    return projectSecrets(files.root, servers).find(texts);
  }
  const path = fields.required('path', aString);
  if (!(op === 'list' ? isInspectorFolder(path) : isInspectorFile(path))) {
    throw new RefusedError(`${JSON.stringify(path)} is not one of the inspector's files.`);
  }
  if (op === 'write') return files.write(path, fields.required('text', aString));
  if (op === 'writeIfUnchanged') {
    return files.writeIfUnchanged(path, fields.required('text', aString), fields.required('version', aString));
  }
  if (op === 'patchIfUnchanged') {
    return files.patchIfUnchanged(path, fields.required('patch', aPatch), fields.required('version', aString));
  }
  if (op === 'readVersioned') return files.readVersioned(path, fields.optional('known', aString));
  if (op !== 'readBytes') return files[op](path);
  const bytes = await files.readBytes(path, fields.required('offset', anAmount), fields.required('length', anAmount));
  return bytes && Buffer.from(bytes).toString('base64');
}
