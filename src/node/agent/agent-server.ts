import { ProtocolError, ProtocolErrorCode, Server, type Tool } from '@modelcontextprotocol/server';
import { messageOf } from '../../util/errors.js';
import { stringifyJson, type JsonObject } from '../../util/json/json.js';
import { PRODUCT } from '../../model/product.js';
import type { Tool as ToolDefinition } from '../../model/types.js';

export interface AgentTool {
  definition: ToolDefinition;
  /** Checks its own input. The answer goes out as JSON text, and whatever it throws as a tool error. */
  run(input: JsonObject, signal: AbortSignal): Promise<unknown>;
}

export function createAgentServer(tools: AgentTool[]): Server {
  const server = new Server(PRODUCT, { capabilities: { tools: {} } });
  server.setRequestHandler('tools/list', () => ({ tools: tools.map(({ definition }) => definition as Tool) }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const tool = tools.find(({ definition }) => definition.name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${params.name}`);
    try {
      const answer = await tool.run(params.arguments ?? {}, mcpReq.signal);
      return { content: [{ type: 'text', text: stringifyJson(answer) }] };
    } catch (error) {
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
    }
  });
  return server;
}
