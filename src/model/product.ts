import { VERSION } from '../util/shared-symbol.js';

/** How we introduce ourselves to servers and clients. */
export const PRODUCT = { name: 'mcp-inspector-elements', version: VERSION } as const;

/** Where a project keeps its rated records, from its root. */
export const RECORDS_PATH = '.vscode/inspector-records.json';
export const POLICY_PATH = '.mcp-inspector/policy.json';

/** Starts the name of the folder that each stdio process has to itself. */
export const RUN_FOLDER_PREFIX = 'mcp-inspector-run-';
