export const tag = 'mcp-servers-view';
