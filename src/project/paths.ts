import { POLICY_PATH, RECORDS_PATH } from '../model/product.js';

export const DATA_FOLDER = '.mcp-inspector';
export const TESTS_FOLDER = `${DATA_FOLDER}/tests`;
export const RESULTS_FOLDER = `${DATA_FOLDER}/results`;
export const TRAFFIC_FOLDER = `${DATA_FOLDER}/traffic`;
export const PROPOSALS_FOLDER = `${DATA_FOLDER}/proposals`;
export const PRIVATE_RECORDS_FOLDER = `${DATA_FOLDER}/records`;
export const EVIDENCE_FOLDER = `${DATA_FOLDER}/evidence`;
export const PROOFS_FOLDER = `${DATA_FOLDER}/proofs`;
/** Lists the servers' processes. Only Node uses it. */
export const RUNNING_FOLDER = `${DATA_FOLDER}/running`;
/** The ignore file beside the records file. */
export const RECORDS_IGNORE_PATH = '.vscode/.gitignore';

/** Each of these has an ignore file of its own. */
const PRIVATE_FOLDERS = [
  RESULTS_FOLDER,
  TRAFFIC_FOLDER,
  PROPOSALS_FOLDER,
  PRIVATE_RECORDS_FOLDER,
  EVIDENCE_FOLDER,
  PROOFS_FOLDER,
] as const;
export type PrivateFolder = (typeof PRIVATE_FOLDERS)[number];

export const ignorePathOf = (folder: PrivateFolder): string => `${folder}/.gitignore`;

// One path segment: no separator, drive or control character, and no leading dot.
const NAME = String.raw`[^./\\:\p{Cc}][^/\\:\p{Cc}]*`;
const DATA = String.raw`\.mcp-inspector`;
const FILES = new RegExp(
  String.raw`^${DATA}/((tests|proposals|records|evidence|proofs)/${NAME}\.json|results/${NAME}/${NAME}\.json|traffic/${NAME}\.jsonl)$`,
  'u',
);
const FOLDERS = new RegExp(`^${DATA}/(tests|proposals|records|evidence|proofs|results(/${NAME})?|traffic)$`, 'u');

/** The only files that a page may reach through a host. */
export function isInspectorFile(path: string): boolean {
  return (
    [RECORDS_PATH, RECORDS_IGNORE_PATH, POLICY_PATH].includes(path) ||
    FILES.test(path) ||
    PRIVATE_FOLDERS.some((folder) => path === ignorePathOf(folder))
  );
}

export function isInspectorFolder(path: string): boolean {
  return FOLDERS.test(path);
}
