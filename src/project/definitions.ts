import { Fields, requireVersion } from '../util/json/fields.js';
import { stringifyJson } from '../util/json/json.js';
import { parseJsonFile } from '../util/json/syntax.js';
import type { SecretsHost } from '../model/secrets/find-secrets.js';
import { hideInTools } from '../model/secrets/hide-in-tools.js';
import type { Tool } from '../model/types.js';
import { DATA_FOLDER } from './paths.js';
import type { ProjectFiles } from './project-files.js';
import { compare } from '../util/compare.js';
import { readParsed } from './json-files.js';
import { decodeTools } from '../model/calls/call-codec.js';

const VERSION = 1;

/** Characters that any system forbids in a file's name are percent-encoded. */
export function snapshotPath(server: string): string {
  const escape = (char: string): string => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return `${DATA_FOLDER}/definitions/${server.replace(/^\.|[%/\\:*?"<>|\p{Cc}]/gu, escape)}.json`;
}

/** A server's committed definitions, or undefined when it has no snapshot. */
export function readSnapshot(files: ProjectFiles, server: string): Promise<Tool[] | undefined> {
  return readParsed(files, snapshotPath(server), (text) => {
    const file = new Fields(parseJsonFile(text), '');
    requireVersion(file, VERSION);
    return decodeTools(file);
  });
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
