import '../../transport/connection/without-eval.js';
import { type CallToolResult, type JSONRPCMessage, ProtocolError, type Transport } from '@modelcontextprotocol/client';
import { AppBridge, type McpUiHostContext } from '@modelcontextprotocol/ext-apps/app-bridge';
import { PRODUCT } from '../../model/product.js';
import type { Body, CallError } from '../../model/types.js';
import type { Traffic } from '../../transport/types.js';
import { messageOf } from '../../util/errors.js';
import { isObject, type JsonObject } from '../../util/json/json.js';
import type { Origins } from './app-policy.js';
import type { AppRequests } from './app-requests.js';

const INTERNAL_ERROR = -32603;
const TEARDOWN_MS = 1000;

/** What a running app needs of its session. */
export interface AppHost {
  /** The call whose result the app shows. */
  body: Body;
  origins: Origins;
  requests: AppRequests;
  /** Sends a request that calls no tool to the app's server. */
  forward(method: string, params: JsonObject | undefined, signal: AbortSignal): Promise<JsonObject>;
  log(traffic: Traffic): void;
  /** Something was refused or went wrong, which the app's author should see. */
  reportProblem(text: string): void;
  started(): void;
  resized(height: number): void;
}

export interface AppLink {
  setContext(context: McpUiHostContext): void;
  /** Gives the app a moment to finish its work. */
  teardown(): Promise<void>;
  close(): Promise<void>;
}

/** The sandbox page sends `{ message }`, the JSON text of what the app posted, or `{ fault }`. */
function portTransport(port: MessagePort, host: AppHost): Transport {
  const transport: Transport = {
    async start() {
      port.onmessage = ({ data }: MessageEvent<{ message?: string; fault?: string }>) => {
        if (data.message === undefined) return host.reportProblem(String(data.fault));
        const message: unknown = JSON.parse(data.message);
        if (!isObject(message) || message.jsonrpc !== '2.0') return host.log({ kind: 'noise', text: data.message });
        host.log({ kind: 'received', message, source: data.message });
        transport.onmessage?.(message as JSONRPCMessage);
      };
    },
    async send(message) {
      host.log({ kind: 'sent', message: message as JsonObject });
      port.postMessage(message);
    },
    async close() {
      port.close();
      transport.onclose?.();
    },
  };
  return transport;
}

function resultOf({ result, error }: Body): CallToolResult {
  if (result !== undefined) return JSON.parse(result) as CallToolResult;
  const { code, message, data } = JSON.parse(error ?? '{"message":"The call was cancelled."}') as CallError;
  throw new ProtocolError(code ?? INTERNAL_ERROR, message, data);
}

function answerRequests(bridge: AppBridge, host: AppHost): void {
  const refuse = (what: string) => (error: unknown) => {
    host.reportProblem(`${what} ${messageOf(error)}`);
    throw error;
  };
  const forward =
    <Result>(method: string) =>
    (params: object | undefined, { mcpReq }: { mcpReq: { signal: AbortSignal } }) =>
      // The app's own `_meta` stays here: its progress token could be one of ours.
      host.forward(method, { ...params, _meta: undefined }, mcpReq.signal) as Promise<Result>;

  bridge.oncalltool = async ({ name, arguments: args = {} }, { mcpReq }) =>
    resultOf(await host.requests.callTool(name, args, mcpReq.signal).catch(refuse('A call was not sent.')));
  bridge.onopenlink = async ({ url }, { mcpReq }) =>
    (await host.requests.offerLink(url, mcpReq.signal).catch(refuse('A link was not opened.')))
      ? {}
      : { isError: true };
  bridge.onreadresource = forward('resources/read');
  bridge.onlistresources = forward('resources/list');
  bridge.onlistresourcetemplates = forward('resources/templates/list');
  // There is no model here. The log has what the app told it.
  bridge.onmessage = async () => ({});
  bridge.onupdatemodelcontext = async () => ({});
}

/** Speaks the MCP Apps protocol with the app behind `port`. */
export async function linkApp(port: MessagePort, host: AppHost, hostContext: McpUiHostContext): Promise<AppLink> {
  const content = { text: {}, image: {}, audio: {}, resource: {}, resourceLink: {} };
  const capabilities = {
    openLinks: {},
    serverTools: {},
    serverResources: {},
    logging: {},
    message: content,
    updateModelContext: { ...content, structuredContent: {} },
    sandbox: { csp: host.origins },
  };
  const bridge = new AppBridge(null, PRODUCT, capabilities, { hostContext });
  const complain = (error: unknown): void => host.reportProblem(messageOf(error));
  let context = hostContext;
  let isStarted = false;
  answerRequests(bridge, host);
  bridge.onerror = complain;
  bridge.onsizechange = ({ height }) => height !== undefined && host.resized(height);
  bridge.oninitialized = () => {
    isStarted = true;
    host.started();
    bridge.setHostContext(context);
    const show = async (): Promise<void> => {
      await bridge.sendToolInput({ arguments: JSON.parse(host.body.input) as JsonObject });
      await bridge.sendToolResult(resultOf(host.body));
    };
    show().catch(complain);
  };
  await bridge.connect(portTransport(port, host));
  return {
    setContext(part) {
      context = { ...context, ...part };
      if (isStarted && bridge.transport) bridge.setHostContext(context);
    },
    async teardown() {
      // An app need not answer, and the log shows whether it did.
      if (isStarted) await Promise.allSettled([bridge.teardownResource({}, { timeout: TEARDOWN_MS })]);
    },
    close: () => bridge.close(),
  };
}
