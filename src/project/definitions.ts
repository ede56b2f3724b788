import { messageOf } from '../util/errors.js';
import { anAmount, anArray, aString, Fields } from '../util/json/fields.js';
import { stringifyJson } from '../util/json/json.js';
import { parseJsonFile } from '../util/json/syntax.js';
import type { SecretsHost } from '../model/secrets/find-secrets.js';
import { hideInTools } from '../model/secrets/hide-in-tools.js';
import type { Tool } from '../model/types.js';
import { DATA_FOLDER } from './paths.js';
import type { ProjectFiles } from './project-files.js';
import { compare } from '../util/compare.js';

const VERSION = 1;

/** What some system forbids in a file's name is written as in a URL. */
export function snapshotPath(server: string): string {
  const escape = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return `${DATA_FOLDER}/definitions/${server.replace(/^\.|[%/\\:*?"<>|\p{Cc}]/gu, escape)}.json`;
}

/** A server's committed definitions, or undefined when it has no snapshot. */
export async function readSnapshot(files: ProjectFiles, server: string): Promise<Tool[] | undefined> {
  const path = snapshotPath(server);
  try {
    const text = await files.read(path);
    if (typeof text !== 'string') return undefined;
    const file = new Fields(parseJsonFile(text), '');
    const version = file.required('version', anAmount);
    if (version !== VERSION) throw new Error(`it has version ${version}, and this inspector reads version ${VERSION}`);
    return file.required('tools', anArray).map((value, index) => {
      const tool = new Fields(value, `tools[${index}]`);
      return { ...tool.raw, name: tool.required('name', aString) };
    });
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${messageOf(cause)}.`, { cause });
  }
}

/** Sorted by name, so that a server which reorders its list changes nothing in git. It holds no secret. */
export async function writeSnapshot(
  files: ProjectFiles,
  server: string,
  tools: Tool[],
  host?: SecretsHost,
): Promise<void> {
  const sorted = (await hideInTools(tools, host)).sort((a, b) => compare(a.name, b.name));
  return files.write(snapshotPath(server), `${stringifyJson({ version: VERSION, tools: sorted }, 2)}\n`);
}
