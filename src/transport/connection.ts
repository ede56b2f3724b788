import { Client, type Transport } from '@modelcontextprotocol/client';
import { ConnectionError, messageOf } from '../model/errors.js';
import { isObject } from '../model/json.js';
import { outcomeOfReply, readRpcError } from '../model/outcome.js';
import { PRODUCT } from '../model/product.js';
import type { JsonObject, Outcome, Tool } from '../model/types.js';
import { connectFailure } from './failures.js';
import { hostedHttpLink, httpLink } from './http-link.js';
import type { Link, LinkEvents } from './link.js';
import { listAll } from './listing.js';
import { checkOutput } from './output-check.js';
import { paramHeaders } from './param-headers.js';
import { Requests } from './requests.js';
import { stdioLink } from './stdio-link.js';
import {
  type ConnectionHooks,
  LIST_METHODS,
  type Listing,
  type ListKind,
  type RequestOptions,
  type ServerInfo,
  type ServerTarget,
} from './types.js';
import { Wire } from './wire.js';

const HANDSHAKE_TIMEOUT_MS = 60_000;
/** Some older stdio servers ignore a method that they do not know. */
const STDIO_PROBE_TIMEOUT_MS = 5000;
const METHOD_NOT_FOUND = -32601;
const QUESTIONS = ['elicitation/create', 'sampling/createMessage', 'roots/list'] as const;

/** The server answered a request with a JSON-RPC error. */
export class RpcError extends ConnectionError {
  constructor(
    readonly code: number | undefined,
    message: string,
  ) {
    super('invalid-response', message);
  }
}

async function openLink({ hosted, transport, url, headers = {} }: ServerTarget, events: LinkEvents): Promise<Link> {
  if (hosted) return hosted.kind === 'stdio' ? stdioLink(hosted.open, events) : hostedHttpLink(hosted, events);
  if (transport) return { transport: (await transport()) as Transport, redact: (text) => text };
  return httpLink(String(url), headers, events);
}

/** A live connection to one server, in either protocol era. Loading this module loads the MCP client. */
export class Connection {
  private readonly client: Client;
  private readonly wire: Wire;
  private readonly requests: Requests;
  private link?: Link;
  private connected = false;
  private closing?: Promise<void>;
  private loss?: ConnectionError;

  /** Connects, or throws a `ConnectionError`. */
  static async open(target: ServerTarget, hooks: ConnectionHooks = {}): Promise<Connection> {
    const first = new Connection(hooks, 'auto', target);
    try {
      return await first.connect(target);
    } catch (error) {
      // Some older servers exit or fail on the version probe, and a 1.x transport cannot carry it.
      const mayBeOlder = error instanceof ConnectionError && error.kind !== 'unreachable' && !first.sentInitialize;
      if (!mayBeOlder || hooks.signal?.aborted) throw error;
      return new Connection(hooks, 'legacy', target).connect(target);
    }
  }

  private sentInitialize = false;

  private constructor(
    private readonly hooks: ConnectionHooks,
    mode: 'auto' | 'legacy',
    target: ServerTarget,
  ) {
    const changed = (list: string): { autoRefresh: false; debounceMs: 0; onChanged(): void } => ({
      autoRefresh: false,
      debounceMs: 0,
      onChanged: () => hooks.onNotification?.(`notifications/${list}/list_changed`, {}),
    });
    const overHttp = target.url !== undefined || target.hosted?.kind === 'http';
    this.client = new Client(PRODUCT, {
      capabilities: hooks.onRequest ? { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} } : {},
      versionNegotiation: { mode, probe: overHttp ? {} : { timeoutMs: STDIO_PROBE_TIMEOUT_MS } },
      listChanged: hooks.onNotification && {
        tools: changed('tools'),
        prompts: changed('prompts'),
        resources: changed('resources'),
      },
    });
    this.wire = new Wire((traffic) => {
      if (traffic.kind === 'sent' && traffic.message.method === 'initialize') this.sentInitialize = true;
      hooks.onTraffic?.(traffic);
    });
    this.requests = new Requests(this.client, this.wire, (text) => this.redact(text));
    this.client.fallbackNotificationHandler = async ({ method, params }) =>
      hooks.onNotification?.(method, params ?? {});
    const { onRequest } = hooks;
    if (!onRequest) return;
    for (const method of QUESTIONS) {
      this.client.setRequestHandler(method, ({ params = {} }, { mcpReq: { signal } }) => {
        return this.requests.whileAsking(() => onRequest({ method, params, signal })) as never;
      });
    }
  }

  get info(): ServerInfo {
    const { name, title, version } = this.client.getServerVersion() ?? {};
    return {
      name,
      title,
      version,
      protocolVersion: this.client.getNegotiatedProtocolVersion(),
      capabilities: this.client.getServerCapabilities() ?? {},
      instructions: this.client.getInstructions(),
    };
  }

  /** Hides this connection's header values and URL credentials in a text. */
  redact(text: string): string {
    return this.link?.redact(text) ?? text;
  }

  /** Calls a tool once, never again. Resolves however the call ends. */
  async callTool(tool: Tool, args: JsonObject, options: RequestOptions = {}): Promise<Outcome> {
    const headers = this.client.getProtocolEra() === 'modern' ? paramHeaders(tool.inputSchema, args) : undefined;
    const answer = await this.requests.send('tools/call', { name: tool.name, arguments: args }, options, headers);
    return 'outcome' in answer ? answer.outcome : checkOutput(outcomeOfReply(answer.reply), tool);
  }

  /** Any other request. Resolves with the unvalidated result, or throws a `ConnectionError`. */
  async request(method: string, params: JsonObject = {}, options: RequestOptions = {}): Promise<JsonObject> {
    const answer = await this.requests.send(method, params, options);
    if ('outcome' in answer) {
      const { failure, error } = answer.outcome;
      options.signal?.throwIfAborted();
      throw new ConnectionError(
        failure === 'protocol-error' ? 'invalid-response' : 'unreachable',
        error?.message ?? '',
      );
    }
    const { result, error } = answer.reply;
    if (error !== undefined && error !== null) {
      const { code, message } = readRpcError(error);
      throw new RpcError(code, this.redact(`The server answered ${method} with error ${code}: ${message}`));
    }
    if (isObject(result)) return result;
    throw new ConnectionError('invalid-response', `The server's result for ${method} is not an object.`);
  }

  /** Every page of a list. A server that has no such list gives an empty one. */
  async list<T = JsonObject>(kind: ListKind): Promise<Listing<T>> {
    try {
      return (await listAll(kind, (params) => this.request(LIST_METHODS[kind], params))) as Listing<T>;
    } catch (error) {
      const declared = kind !== 'resourceTemplates' && kind in this.info.capabilities;
      if (error instanceof RpcError && error.code === METHOD_NOT_FOUND && !declared) return { items: [], faults: [] };
      throw error;
    }
  }

  close(): Promise<void> {
    return (this.closing ??= Promise.resolve().then(async () => {
      this.requests.failAll(this.loss?.message ?? 'The connection was closed before the server answered.');
      if (this.connected && !this.loss) await this.link?.farewell?.();
      await this.link?.transport.close();
      await this.link?.release?.();
    }));
  }

  private async connect(target: ServerTarget): Promise<this> {
    const { signal } = this.hooks;
    const abandon = (): void => this.lose('Connecting was cancelled.', { unreachable: true, permanent: true });
    signal?.addEventListener('abort', abandon);
    try {
      this.link = await openLink(target, {
        text: (text) => this.wire.sawText(text),
        traffic: (traffic) => this.hooks.onTraffic?.(traffic),
        lost: (reason, how) => this.lose(reason, how),
      });
      signal?.throwIfAborted();
      const transport = this.wire.wrap(this.link.transport, {
        error: (error) => this.report(error),
        closed: () => this.connected && this.lose('The connection closed.'),
      });
      await this.client.connect(transport, { timeout: HANDSHAKE_TIMEOUT_MS });
      if (this.loss) throw this.loss;
      this.connected = true;
      return this;
    } catch (error) {
      const diagnosis = this.link?.diagnose?.();
      await this.close();
      if (diagnosis) throw new ConnectionError('handshake-failed', diagnosis);
      throw this.loss ?? connectFailure(error, (text) => this.redact(text));
    } finally {
      signal?.removeEventListener('abort', abandon);
    }
  }

  private lose(reason: string, { unreachable = false, permanent = false } = {}): void {
    if (this.closing) return;
    this.loss = new ConnectionError(
      unreachable ? 'unreachable' : 'handshake-failed',
      reason,
      unreachable && !permanent,
    );
    this.close().catch((error: unknown) => this.report(error));
    if (this.connected) this.hooks.onLost?.(reason);
  }

  private report(error: unknown): void {
    this.hooks.onTraffic?.({ kind: 'error', text: this.redact(messageOf(error)) });
  }
}
