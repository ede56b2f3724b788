import { anArray, anObject, expect, Fields, requireVersion } from '../util/json/fields.js';
import { stringifyJson } from '../util/json/json.js';
import { parseJsonFile } from '../util/json/syntax.js';
import type { SecretsHost } from '../model/secrets/find-secrets.js';
import { hideInDefinitions } from '../model/secrets/hide-in-definitions.js';
import { type Definitions, OTHER_LISTS, type OtherList } from '../model/definitions/changes.js';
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
export function readSnapshot(files: ProjectFiles, server: string): Promise<Definitions | undefined> {
  return readParsed(files, snapshotPath(server), (text) => {
    const file = new Fields(parseJsonFile(text), '');
    requireVersion(file, VERSION);
    const others = Object.keys(OTHER_LISTS).map((list) => [
      list,
      file.optional(list, anArray)?.map((item, index) => expect(item, anObject, `${list}[${index}]`)),
    ]);
    return { tools: decodeTools(file), ...Object.fromEntries(others) };
  });
}

/** Sorted by name, so that a server which reorders its list changes nothing in git. It holds no secret. */
export async function writeSnapshot(
  files: ProjectFiles,
  server: string,
  definitions: Definitions,
  host?: SecretsHost,
): Promise<void> {
  const safe = await hideInDefinitions(definitions, host);
  safe.tools.sort((a, b) => compare(a.name, b.name));
  for (const [list, [, key]] of Object.entries(OTHER_LISTS))
    safe[list as OtherList]?.sort((a, b) => compare(String(a[key]), String(b[key])));
  return files.write(snapshotPath(server), `${stringifyJson({ version: VERSION, ...safe }, 2)}\n`);
}
