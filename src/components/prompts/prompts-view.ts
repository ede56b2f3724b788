export const tag = 'mcp-prompts-view';
