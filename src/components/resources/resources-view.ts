export const tag = 'mcp-resources-view';
