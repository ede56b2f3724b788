export const tag = 'mcp-tests-view';
