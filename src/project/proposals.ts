import { readProposal } from '../model/records/proposal.js';
import type { Proposal } from '../model/types.js';
import { aName, anAmount, Fields, NewerVersionError, requireVersion } from '../util/json/fields.js';
import { isObject, jsonInText } from '../util/json/json.js';
import { parseJsonFile } from '../util/json/syntax.js';
import { makePrivate } from './ignore-file.js';
import { PROPOSALS_FOLDER } from './paths.js';
import type { ProjectFiles } from './project-files.js';
import { fileNameOf } from './record-file-name.js';
import { type BrokenFile, jsonIds, readEach, readParsed } from './json-files.js';

const VERSION = 1;

const pathOf = (id: string): string => `${PROPOSALS_FOLDER}/${fileNameOf(id)}.json`;

function parseProposal(text: string): Proposal {
  const fields = new Fields(parseJsonFile(text), '');
  // The first proposals had no version.
  if (fields.optional('version', anAmount) !== undefined) requireVersion(fields, VERSION);
  return readProposal(fields, fields.required('id', aName));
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
