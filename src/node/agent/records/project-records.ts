import { redactor } from '../../../model/secrets/redactor.js';
import type { InspectorRecord } from '../../../model/types.js';

import {
  evidencePathOf,
  evidencePaths,
  readEvidenceFile,
  type RecordEvidence,
} from '../../../project/evidence-file.js';
import { privatePathOf, privatePaths, readPrivateFile } from '../../../project/records-file/private-files.js';
import { withPrivate } from '../../../project/records-file/private-record.js';
import { readRecordsQuery, type RecordsReport, reportRecords } from '../../../project/records-file/query.js';
import { messageOf } from '../../../util/errors.js';
import { projectServers } from '../../configs/project-servers.js';
import type { NodeFiles } from '../../node-files.js';
import { locateInVm } from '../../run-in-vm.js';
import { envFileSettings } from '../../secrets/env-files.js';
import { redactorFor } from '../../secrets/server-redactor.js';
import type { ServerConfig } from '../../servers/server-config.js';
import { projectHome, type RecordsHome } from './records-home.js';

/** By path. A file that cannot be read is a fault, and hides no other. */
async function readAll<T>(
  paths: Promise<Set<string>>,
  read: (path: string) => Promise<T>,
  faults: string[],
): Promise<Map<string, T | undefined>> {
  const noteFault = (error: unknown): undefined => void faults.push(messageOf(error));
  const found = new Map<string, T | undefined>();
  for (const path of (await paths.catch(noteFault)) ?? []) found.set(path, await read(path).catch(noteFault));
  return found;
}

interface SecretSources {
  /** Those of a command line, beside those in the project's configs. */
  servers?: ServerConfig[];
  /** An untrusted folder's configs are not read. */
  isTrusted?: boolean;
}

/** Hides configured secrets in what the user typed, as in a record's output. */
export async function secretHider(
  root: string,
  { servers = [], isTrusted = true }: SecretSources = {},
): Promise<(record: InspectorRecord) => InspectorRecord> {
  // Reading records needs no server, so no entry may prompt or warn.
  const listed = isTrusted
    ? await projectServers(root, { ask: async (input) => input.default ?? '', warn: () => {} })
    : [];
  const redactors = [...servers, ...listed].map((server) => redactorFor(server));
  redactors.push(redactor({ named: envFileSettings(root, []), inherited: process.env }));
  return (record) => {
    const hide = (text: string): string =>
      redactors.reduce((rest, redact) => redact(rest, record.isError ? undefined : 'result'), text);
    return { ...record, input: hide(record.input), comment: hide(record.comment) };
  };
}

/** What `inspector_records` returns for a project: its records file, with its private files and its proposals. */
export async function projectRecords(
  files: NodeFiles,
  query: unknown,
  sources?: SecretSources,
  home: RecordsHome = projectHome(files),
): Promise<RecordsReport> {
  const hide = await secretHider(files.root, sources);
  const faults: string[] = [];
  const { id, rating } = readRecordsQuery(query);
  const [{ text, proposals, notes }, privates, measured] = await Promise.all([
    home.fetch(id || undefined),
    readAll(privatePaths(files), (path) => readPrivateFile(files, path), faults),
    readAll(evidencePaths(files), (path) => readEvidenceFile(files, path), faults),
  ]);
  const complete = (record: InspectorRecord): InspectorRecord => {
    const found = privates.get(privatePathOf(record.id));
    return hide(found ? { ...withPrivate(record, found), author: record.author } : record);
  };
  const evidenceOf = (id: string): RecordEvidence | undefined => measured.get(evidencePathOf(id));
  const report = reportRecords(text, query, { proposals, complete, evidenceOf, find: locateInVm, fileName: home.name });
  if (home.caveat && !id && rating && rating !== 'bad') notes.push("A team's backend lists only its flags.");
  const note = [report.note ?? [], notes, faults].flat().join('\n');
  return note ? { ...report, note } : report;
}
