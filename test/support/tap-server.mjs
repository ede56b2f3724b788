import { acceptedContent, fromJsonSchema, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';

export const TAP_SERVER = fileURLToPath(import.meta.url);

const say = (text) => ({ content: [{ type: 'text', text }] });

/** An SDK 2.x server, which speaks both protocol eras. `seen` collects what its `wait` tool went through. */
export function createTapServer(seen = []) {
  const server = new McpServer({ name: 'depot', version: '1.0.0' });
  const zone = fromJsonSchema({ type: 'object', properties: { zone: { type: 'string', 'x-mcp-header': 'Zone' } } });
  server.registerTool('locate', { inputSchema: zone, annotations: { readOnlyHint: true } }, (args) => say(args.zone));
  server.registerTool('ship', { annotations: { destructiveHint: true } }, ({ mcpReq }) => {
    const requestedSchema = z.object({ sure: z.boolean() });
    if (acceptedContent(mcpReq.inputResponses, 'ask', requestedSchema)?.sure) return say('shipped');
    return inputRequired({ inputRequests: { ask: inputRequired.elicit({ message: 'Ship?', requestedSchema }) } });
  });
  server.registerTool('wait', {}, async ({ mcpReq }) => {
    seen.push('waiting');
    if (!mcpReq.signal.aborted) await once(mcpReq.signal, 'abort');
    seen.push('aborted');
    return say('too late');
  });
  return server;
}

if (process.argv[1] === TAP_SERVER) serveStdio(() => createTapServer());
