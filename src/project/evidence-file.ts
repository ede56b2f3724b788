import { type Evidence, readEvidence } from '../model/compare/evidence.js';
import type { EvidenceUpdates } from '../model/replay/settle.js';
import { Fields, NewerVersionError, requireVersion } from '../util/json/fields.js';
import { parseJsonFile } from '../util/json/syntax.js';
import { makePrivate } from './ignore-file.js';
import { cannotRead, jsonIds, readParsed, rewriteFile } from './json-files.js';
import { EVIDENCE_FOLDER } from './paths.js';
import type { ProjectFiles } from './project-files.js';
import { fileNameOf } from './record-file-name.js';

const VERSION = 1;
/** Beside the rated call's. */
const KEPT_RERUNS = 3;

/** By call id. */
export type RecordEvidence = Map<string, Evidence>;

export const evidencePathOf = (recordId: string): string => `${EVIDENCE_FOLDER}/${fileNameOf(recordId)}.json`;

export async function evidencePaths(files: ProjectFiles): Promise<Set<string>> {
  return new Set((await jsonIds(files, EVIDENCE_FOLDER)).map((name) => `${EVIDENCE_FOLDER}/${name}.json`));
}

function parse(text: string | undefined): RecordEvidence {
  // A browser creates a file empty, and then fills it.
  if (!text) return new Map();
  const file = new Fields(parseJsonFile(text), '');
  requireVersion(file, VERSION);
  const calls = Object.entries(file.child('calls')?.raw ?? {});
  return new Map(calls.map(([id, evidence]) => [id, readEvidence(new Fields(evidence, `calls.${id}`))]));
}

/** A damaged file holds nothing that a person made, and is replaced. A newer one is not. */
function parseToReplace(path: string, text: string | undefined): RecordEvidence {
  try {
    return parse(text);
  } catch (cause) {
    if (cause instanceof NewerVersionError) throw cannotRead(path, cause);
    return new Map();
  }
}

export async function readEvidenceFile(files: ProjectFiles, path: string): Promise<RecordEvidence> {
  return (await readParsed(files, path, parse)) ?? new Map();
}

/** For each call, the later of two copies. */
export function mergeEvidence(a: RecordEvidence, b: RecordEvidence): RecordEvidence {
  return new Map([...a, ...[...b].filter(([id, { updatedAt }]) => updatedAt >= (a.get(id)?.updatedAt ?? 0))]);
}

export function withUpdates(known: RecordEvidence, updates: EvidenceUpdates): RecordEvidence {
  const updatedAt = (id: string): number => Math.max(Date.now(), (known.get(id)?.updatedAt ?? 0) + 1);
  return new Map([...updates].map(([id, update]) => [id, { ...known.get(id), ...update, updatedAt: updatedAt(id) }]));
}

/** What a person answered to a server's questions stays in their browser. */
const withoutAnswers = (key: string, value: unknown): unknown =>
  key === 'replies' && value ? { roots: (value as { roots?: unknown }).roots } : value;

/** Adds to a record's file. It keeps the rated call's evidence, and that of the latest few. */
export async function writeEvidenceFile(
  files: ProjectFiles,
  recordId: string,
  ratedId: string,
  added: RecordEvidence,
): Promise<void> {
  const path = evidencePathOf(recordId);
  await makePrivate(files, EVIDENCE_FOLDER);
  await rewriteFile(files, path, (text) => {
    const newestFirst = [...mergeEvidence(parseToReplace(path, text), added)].sort(
      ([, a], [, b]) => b.updatedAt - a.updatedAt,
    );
    // On another branch, another call may be the rated one.
    const kept = newestFirst.filter(
      ([id, { controls }], n) => n < KEPT_RERUNS || id === ratedId || (controls && n < 3 * KEPT_RERUNS),
    );
    return `${JSON.stringify({ version: VERSION, id: recordId, calls: Object.fromEntries(kept) }, withoutAnswers)}\n`;
  });
}
