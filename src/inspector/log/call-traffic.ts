import type { Traffic } from '../../transport/types.js';
import { isObject, type JsonObject } from '../../util/json/json.js';

interface Traced {
  callId: string;
  /** The object itself, which tells two calls with equal arguments apart. */
  args: JsonObject;
  /** A call that asks for input, or that is a task, takes several requests. */
  requestIds: Set<string>;
  taskId?: unknown;
}

/** Tells which call a line of one server's traffic belongs to. */
export class CallTraffic {
  private readonly calls = new Set<Traced>();

  /** Follows a call for as long as `send` takes. */
  async during<T>(callId: string, args: JsonObject, send: () => Promise<T>): Promise<T> {
    const call: Traced = { callId, args, requestIds: new Set() };
    this.calls.add(call);
    try {
      return await send();
    } finally {
      this.calls.delete(call);
    }
  }

  /** It must see every line, in order. A line of text names no request, so it goes to a call that is alone in flight. */
  callIdOf(traffic: Traffic): string | undefined {
    if ('text' in traffic || traffic.message.method === 'notifications/message') {
      const [first] = this.calls;
      return this.calls.size === 1 ? first?.callId : undefined;
    }
    for (const call of this.calls) if (claim(call, traffic.kind, traffic.message)) return call.callId;
    return undefined;
  }
}

/** Returns whether a message belongs to this call, and records the ids that later messages will name. */
function claim(call: Traced, direction: 'sent' | 'received', { id, method, params, result }: JsonObject): boolean {
  const { arguments: args, taskId, requestId, progressToken } = isObject(params) ? params : ({} as JsonObject);
  if (args === call.args || (taskId !== undefined && taskId === call.taskId)) {
    if (direction === 'sent' && id !== undefined) call.requestIds.add(String(id));
    return true;
  }
  // The server numbers its own requests, so an id means ours only in these places.
  const ours = direction === 'sent' ? requestId : method === undefined ? id : progressToken;
  if (!call.requestIds.has(String(ours))) return false;
  if (isObject(result)) call.taskId ??= (isObject(result.task) ? result.task : result).taskId;
  return true;
}
