/** How we introduce ourselves to servers and clients. A test keeps the version equal to package.json's. */
export const PRODUCT = { name: 'mcp-inspector-elements', version: '0.1.0' } as const;
