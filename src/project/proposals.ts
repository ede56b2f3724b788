import { messageOf } from '../util/errors.js';
import { iso } from '../util/format.js';
import { anAmount, aName, aString, aTime, Fields } from '../util/json/fields.js';
import { isObject, jsonInText } from '../util/json/json.js';
import { parseJsonFile } from '../util/json/syntax.js';
import { makePrivate } from './ignore-file.js';
import { PROPOSALS_FOLDER } from './paths.js';
import type { ProjectFiles } from './project-files.js';
import { fileNameOf } from './record-file-name.js';
import { type BrokenFile, jsonIds } from './tests/json-folder.js';

const VERSION = 1;

/** An agent's word that a flagged record is fixed. Only a person can accept it. */
export interface Proposal {
  /** The record's id. */
  id: string;
  note: string;
  /** A saved test that proves the fix. */
  testId?: string;
  /** An ISO time. */
  proposedAt: string;
}

const pathOf = (id: string): string => `${PROPOSALS_FOLDER}/${fileNameOf(id)}.json`;

const otherVersion = (version: unknown): string =>
  `it has version ${String(version)}, and this inspector reads version ${VERSION}.`;

async function readFile(files: ProjectFiles, path: string): Promise<Proposal | undefined> {
  try {
    const text = await files.read(path);
    if (typeof text !== 'string') return undefined;
    const fields = new Fields(parseJsonFile(text), '');
    // The first proposals had no version.
    const version = fields.optional('version', anAmount) ?? VERSION;
    if (version !== VERSION) throw new Error(otherVersion(version));
    return {
      id: fields.required('id', aName),
      note: fields.required('note', aString),
      testId: fields.optional('testId', aName),
      proposedAt: iso(fields.required('proposedAt', aTime)),
    };
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${messageOf(cause)}`, { cause });
  }
}

/** Every proposal, by its record's id. */
export async function readProposals(
  files: ProjectFiles,
): Promise<{ proposals: Map<string, Proposal>; broken: BrokenFile[] }> {
  const proposals = new Map<string, Proposal>();
  const broken: BrokenFile[] = [];
  for (const id of await jsonIds(files, PROPOSALS_FOLDER)) {
    try {
      const proposal = await readFile(files, `${PROPOSALS_FOLDER}/${id}.json`);
      if (proposal) proposals.set(proposal.id, proposal);
    } catch (error) {
      broken.push({ id, error: messageOf(error) });
    }
  }
  return { proposals, broken };
}

/** Replaces the record's earlier proposal. */
export async function writeProposal(files: ProjectFiles, proposal: Proposal): Promise<void> {
  const path = pathOf(proposal.id);
  const earlier = jsonInText((await files.read(path)) ?? '');
  if (isObject(earlier) && Number(earlier.version) > VERSION)
    throw new Error(`Cannot replace ${path}: ${otherVersion(earlier.version)}`);
  await makePrivate(files, PROPOSALS_FOLDER);
  await files.write(path, `${JSON.stringify({ version: VERSION, ...proposal }, null, 2)}\n`);
}

export const removeProposal = (files: ProjectFiles, id: string): Promise<void> => files.remove(pathOf(id));

/** A proposal waits for the user until they rate its record again. `ratedAt` is in epoch milliseconds. */
export const isOpen = ({ proposedAt }: Proposal, ratedAt: number): boolean => Date.parse(proposedAt) >= ratedAt;
