export const tag = 'mcp-questions';
