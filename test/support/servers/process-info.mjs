// A stdio server that tells how it was started. With STAYS set, it outlives its stdin and has a child that does too.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { spawn } from 'node:child_process';

const { env, pid } = process;
const child = env.STAYS && spawn(process.execPath, ['-e', 'setTimeout(() => {}, 120_000)'], { stdio: 'ignore' });

const server = new McpServer({ name: 'process-info', version: '1.0.0' });
server.registerTool('describe', { annotations: { readOnlyHint: true } }, () => {
  const info = {
    args: process.argv.slice(2),
    cwd: process.cwd(),
    pids: child ? [pid, child.pid] : [pid],
    colour: env.COLOUR,
    path: env.PATH,
    runFolder: env.MCP_INSPECTOR_RUN_DIR,
  };
  return { content: [{ type: 'text', text: JSON.stringify(info) }] };
});
await server.connect(new StdioServerTransport());
