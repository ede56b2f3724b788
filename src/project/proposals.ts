import { iso } from '../util/format.js';
import { aName, anAmount, aString, aTime, Fields, NewerVersionError, requireVersion } from '../util/json/fields.js';
import { isObject, jsonInText } from '../util/json/json.js';
import { parseJsonFile } from '../util/json/syntax.js';
import { makePrivate } from './ignore-file.js';
import { PROPOSALS_FOLDER } from './paths.js';
import type { ProjectFiles } from './project-files.js';
import { fileNameOf } from './record-file-name.js';
import { type BrokenFile, jsonIds, readEach, readParsed } from './json-files.js';

const VERSION = 1;

/** An agent's claim that a flagged record is fixed. Only a person can accept it. */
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

function parseProposal(text: string): Proposal {
  const fields = new Fields(parseJsonFile(text), '');
  // The first proposals had no version.
  if (fields.optional('version', anAmount) !== undefined) requireVersion(fields, VERSION);
  return {
    id: fields.required('id', aName),
    note: fields.required('note', aString),
    testId: fields.optional('testId', aName),
    proposedAt: iso(fields.required('proposedAt', aTime)),
  };
}

/** Every proposal, by its record's id. */
export async function readProposals(
  files: ProjectFiles,
): Promise<{ proposals: Map<string, Proposal>; broken: BrokenFile[] }> {
  const { found, broken } = await readEach(await jsonIds(files, PROPOSALS_FOLDER), (name) =>
    readParsed(files, `${PROPOSALS_FOLDER}/${name}.json`, parseProposal),
  );
  return { proposals: new Map(found.map((proposal) => [proposal.id, proposal])), broken };
}

/** Replaces the record's earlier proposal. */
export async function writeProposal(files: ProjectFiles, proposal: Proposal): Promise<void> {
  const path = pathOf(proposal.id);
  const earlier = jsonInText((await files.read(path)) ?? '');
  if (isObject(earlier) && Number(earlier.version) > VERSION)
    throw new Error(`Cannot replace ${path}: ${new NewerVersionError(Number(earlier.version)).message}.`);
  await makePrivate(files, PROPOSALS_FOLDER);
  await files.write(path, `${JSON.stringify({ version: VERSION, ...proposal }, null, 2)}\n`);
}

export const removeProposal = (files: ProjectFiles, id: string): Promise<void> => files.remove(pathOf(id));

/** A proposal waits for the user until they rate its record again. `ratedAt` is in epoch milliseconds. */
export const isOpen = ({ proposedAt }: Proposal, ratedAt: number): boolean => Date.parse(proposedAt) >= ratedAt;
