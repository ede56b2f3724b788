export const tag = 'mcp-log-view';
