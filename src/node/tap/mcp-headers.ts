import { isObject, type JsonObject } from '../../util/json/json.js';
import { paramHeaders } from '../../transport/features/param-headers.js';
import { fieldsOf } from '../../transport/wire/messages.js';

/** What a request is about, which goes into `Mcp-Name`. */
function subjectOf(method: string, params: JsonObject): unknown {
  if (/^(tools\/call|prompts\/get|events\/.+)$/.test(method)) return params.name;
  if (method === 'resources/read') return params.uri;
  return method.startsWith('tasks/') ? params.taskId : undefined;
}

/** The revision that a message names in its envelope, as all do from 2026-07-28 on. */
export function envelopeVersion(message: JsonObject): string | undefined {
  const version = fieldsOf(fieldsOf(message.params)._meta)['io.modelcontextprotocol/protocolVersion'];
  return typeof version === 'string' ? version : undefined;
}

/** The protocol's HTTP headers, which an agent that speaks stdio does not send. They are learnt from the traffic. */
export class McpHeaders {
  private version?: string;
  private readonly inputSchemas = new Map<unknown, unknown>();

  get ofSession(): Record<string, string> {
    return this.version ? { 'mcp-protocol-version': this.version } : {};
  }

  of(message: JsonObject): Record<string, string> {
    const method = String(message.method);
    if (method === 'initialize') return {};
    const version = envelopeVersion(message);
    if (!version) return this.ofSession;
    const params = fieldsOf(message.params);
    const name = subjectOf(method, params);
    // Mcp-Name is encoded as a parameter is.
    const [encodedName] = Object.values(paramHeaders({ 'x-mcp-header': 'name' }, name));
    return {
      'mcp-protocol-version': version,
      'mcp-method': method,
      ...(encodedName && { 'mcp-name': encodedName }),
      ...(method === 'tools/call' && paramHeaders(this.inputSchemas.get(name), params.arguments)),
    };
  }

  learn(request: JsonObject, { result }: JsonObject): void {
    if (!isObject(result)) return;
    if (request.method === 'initialize' && typeof result.protocolVersion === 'string') {
      this.version = result.protocolVersion;
    } else if (request.method === 'tools/list' && Array.isArray(result.tools)) {
      for (const tool of result.tools.filter(isObject)) this.inputSchemas.set(tool.name, tool.inputSchema);
    }
  }
}
