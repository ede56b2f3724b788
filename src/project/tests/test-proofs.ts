import type { Proof } from '../../model/saved-tests/proof.js';
import { aBoolean, aName, anObject, aString, Fields, requireVersion } from '../../util/json/fields.js';
import { parseJsonFile } from '../../util/json/syntax.js';
import { makePrivate } from '../ignore-file.js';
import { readParsed } from '../json-files.js';
import { PROOFS_FOLDER } from '../paths.js';
import type { ProjectFiles } from '../project-files.js';

const VERSION = 1;

export const proofPathOf = (testId: string): string => `${PROOFS_FOLDER}/${testId}.json`;

function parseProof(text: string): Proof {
  const fields = new Fields(parseJsonFile(text), '');
  requireVersion(fields, VERSION);
  return {
    proven: fields.required('proven', aBoolean),
    reason: fields.optional('reason', aString),
    record: fields.optional('record', aName),
    testVersions: fields.required('testVersions', anObject) as Proof['testVersions'],
  };
}

export const readProof = (files: ProjectFiles, testId: string): Promise<Proof | undefined> =>
  readParsed(files, proofPathOf(testId), parseProof);

export async function writeProof(files: ProjectFiles, testId: string, proof: Proof): Promise<void> {
  await makePrivate(files, PROOFS_FOLDER);
  await files.write(proofPathOf(testId), `${JSON.stringify({ version: VERSION, ...proof }, null, 2)}\n`);
}
