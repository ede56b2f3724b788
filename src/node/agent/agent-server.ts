import { ProtocolError, ProtocolErrorCode, Server, type Tool } from '@modelcontextprotocol/server';
import { messageOf } from '../../util/errors.js';
import { stringifyJson, type JsonObject } from '../../util/json/json.js';
import { PRODUCT } from '../../model/product.js';
import type { Tool as ToolDefinition } from '../../model/types.js';

const INSTRUCTIONS = `The user tests their MCP server in an inspector, and flags its wrong answers for you. To fix one:
1. inspector_records gives the flagged calls, most urgent first. "comment" says what is wrong.
2. Edit the server, and build it if it needs that. list_tools and call_tool let you look around.
3. rerun_record repeats the call on the new code, and says what changed.
4. Once the answer is right, save_test with "record" set to the record's id makes a test of it, and says if that is proven.
5. propose_fix, with that test's id, tells the user, who accepts it. Never edit the records file or the policy.
Big outputs are shortened. Ask for one part with "select", a JSONPath.`;

export interface Caller {
  signal: AbortSignal;
  /** What the agent calls itself. */
  client?: string;
  /** These follow the answer's text. */
  images: { type: 'image'; data: string; mimeType: string }[];
}

export interface AgentTool {
  definition: ToolDefinition;
  /** Checks its own input. The answer goes out as JSON text, and whatever it throws as a tool error. */
  run(input: JsonObject, caller: Caller): Promise<unknown>;
}

export function createAgentServer(tools: AgentTool[]): Server {
  const server = new Server(PRODUCT, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  server.setRequestHandler('tools/list', () => ({ tools: tools.map(({ definition }) => definition as Tool) }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const tool = tools.find(({ definition }) => definition.name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool: ${params.name}`);
    const caller: Caller = { signal: mcpReq.signal, client: server.getClientVersion()?.name, images: [] };
    try {
      const answer = await tool.run(params.arguments ?? {}, caller);
      return { content: [{ type: 'text', text: stringifyJson(answer) }, ...caller.images] };
    } catch (error) {
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true };
    }
  });
  return server;
}
