import { type Logs, logsOf, withLogs } from '../../model/records/logs.js';
import type { CallWithBody, InspectorRecord } from '../../model/types.js';
import { makePrivate } from '../ignore-file.js';
import { PRIVATE_RECORDS_FOLDER } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';
import { fileNameOf } from '../record-file-name.js';
import { cannotRead, jsonIds, readParsed, rewriteFile } from '../json-files.js';
import {
  basisOfRecord,
  parsePrivateRecord,
  type PrivateRecord,
  privateRerunOf,
  serializePrivateRecord,
} from './private-record.js';
import { NewerVersionError } from '../../util/json/fields.js';

/** What a writer adds to a record's private file. */
export interface PrivateUpdate {
  logs?: Logs;
  rerun?: CallWithBody;
}

export const privatePathOf = (id: string): string => `${PRIVATE_RECORDS_FOLDER}/${fileNameOf(id)}.json`;

export async function privatePaths(files: ProjectFiles): Promise<Set<string>> {
  const names = await jsonIds(files, PRIVATE_RECORDS_FOLDER);
  return new Set(names.map((name) => `${PRIVATE_RECORDS_FOLDER}/${name}.json`));
}

/** A browser creates a file empty, and then fills it. */
export const readPrivateFile = (files: ProjectFiles, path: string): Promise<PrivateRecord | undefined> =>
  readParsed(files, path, (text) => (text ? parsePrivateRecord(text) : undefined));

/** A damaged file holds nothing that a person made, and is replaced. A newer one is not. */
function parseToReplace(path: string, text: string): PrivateRecord | undefined {
  try {
    return parsePrivateRecord(text);
  } catch (cause) {
    if (cause instanceof NewerVersionError) throw cannotRead(path, cause);
    return undefined;
  }
}

function updated(record: InspectorRecord, old: PrivateRecord | undefined, update: PrivateUpdate): PrivateRecord {
  const logs = logsOf(withLogs(record, new Map([...(old?.logs ?? []), ...(update.logs ?? [])])));
  const kept = old?.rerun?.basis === basisOfRecord(record) ? old.rerun : undefined;
  const added = update.rerun && privateRerunOf(record, update.rerun);
  return { id: record.id, logs, rerun: added && (!kept || added.startedAt >= kept.startedAt) ? added : kept };
}

/** Updates a record's private file, and drops the logs and the rerun that are stale for `record`. */
export async function updatePrivateFile(
  files: ProjectFiles,
  record: InspectorRecord,
  update: PrivateUpdate,
): Promise<void> {
  const path = privatePathOf(record.id);
  await makePrivate(files, PRIVATE_RECORDS_FOLDER);
  await rewriteFile(files, path, (before) =>
    serializePrivateRecord(updated(record, before ? parseToReplace(path, before) : undefined, update)),
  );
}
