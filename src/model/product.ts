/** How we introduce ourselves to servers and clients. A test keeps the version equal to package.json's. */
export const PRODUCT = { name: 'mcp-inspector-elements', version: '0.1.0' } as const;

/** Where a project keeps its rated records, from its root. */
export const RECORDS_PATH = '.vscode/inspector-records.json';
export const POLICY_PATH = '.mcp-inspector/policy.json';
