import { buildCall } from '../../model/calls/call.js';
import { newId } from '../../util/ids.js';
import { argumentsAsTyped, parseArguments } from '../../util/json/syntax.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { isReadOnly } from '../../model/definitions/hints.js';
import { definitionOf } from '../../model/definitions/stored-definition.js';
import { buildRecord } from '../../model/records/record.js';
import type { CallTrigger } from '../../model/calls/telemetry.js';
import type { CallStart, CallWithBody, InspectorRecord, Outcome, Tool } from '../../model/types.js';
import type { Connection } from '../../transport/connection/connection.js';
import type { Core } from '../core.js';
import { serversOf } from '../servers/servers.js';
import { service } from '../service.js';
import { type ActiveCall, activeCallsOf } from './active-calls.js';
import { askHost } from './ask-host.js';
import type { LiveConnection, Server } from '../servers/server.js';
import { untilAborted } from '../../util/async.js';

const MAX_UNSAFE_CALLS = 1000;
const LONGEST_UNSAFE_INPUT = 10_000;

export interface CallOptions {
  /** Aborting cancels the call. */
  signal?: AbortSignal;
  /** Overrides the inspector's `timeoutMs` for this call. */
  timeoutMs?: number;
  /** @internal The user did not start it. */
  unasked?: true;
  /** @internal The user has confirmed a replay of the record's setup, which may write. */
  withSetup?: boolean;
  /** @internal The user says that the record's call only reads, so that it may be sent again this once. */
  onlyReads?: boolean;
}

export interface ToolCall extends CallOptions {
  /** May be left out when there is only one server. */
  server?: string;
  tool: string;
  /** JSON text or an object. */
  input?: string | object;
}

/** Options that only the panel sets. */
interface PanelOptions {
  trigger?: CallTrigger;
  asTask?: boolean;
  /** The stored definition that the user saw. Nothing is sent if the server's own is another. */
  asStored?: Tool;
}

interface Execution extends CallOptions, PanelOptions {
  server: Server;
  toolName: string;
  input: string;
  trigger: CallTrigger;
  rerunOf?: { id: string; after: number };
  /** In place of the server's own connection, which may have had to stop for it. The call goes into that one's session. */
  via?: Connection;
  live?: LiveConnection;
}

/** Ends the current task, where the browser can. Each pass over a large result then has a task of its own. */
async function letPageRespond(): Promise<void> {
  await (globalThis as { scheduler?: { yield?(): Promise<void> } }).scheduler?.yield?.();
}

/** Waits for the connection, the tool's definition and the host's consent. A tool that is not listed may still be called. */
async function prepare(
  core: Core,
  { server, toolName, asStored, live: given }: Execution,
  args: JsonObject,
  signal: AbortSignal,
): Promise<[LiveConnection, Tool]> {
  const prepared = async (): Promise<[LiveConnection, Tool]> => {
    const live = given ?? (await server.ready());
    const { fetchedAt, activity } = server.tools.value;
    if (fetchedAt === undefined || activity === 'updating') await server.refresh('tools', 'use');
    if (asStored) server.knownTools.assertUnchanged(asStored);
    await askHost(core, server.name, toolName, args);
    return [live, server.tools.value.items.find(({ name }) => name === toolName) ?? { name: toolName }];
  };
  signal.throwIfAborted();
  return untilAborted(prepared(), signal);
}

function announceEnd(core: Core, { call, body }: CallWithBody, outcome: Outcome, trigger: CallTrigger): void {
  const { sessionId, server, toolName, id: callId, durationMs, failure } = call;
  const facts = {
    sessionId,
    server,
    toolName,
    callId,
    trigger,
    durationMs: durationMs ?? 0,
    outputSize: body.result?.length ?? 0,
  };
  core.telemetry.emit(
    call.status === 'completed'
      ? { type: 'run-completed', ...facts }
      : { type: 'run-failed', ...facts, errorCode: failure ?? 'cancelled', rpcCode: outcome.error?.code },
  );
}

/** Sends one call and stores it. Throws only when nothing was sent. */
export async function execute(core: Core, execution: Execution): Promise<CallWithBody> {
  const calls = activeCallsOf(core);
  const { server, toolName, input, trigger, rerunOf, timeoutMs = core.options.timeoutMs } = execution;
  const args = parseArguments(input);
  const cancelled = new AbortController();
  const signal = execution.signal ? AbortSignal.any([execution.signal, cancelled.signal]) : cancelled.signal;
  const id = newId();
  const tool = { server: server.name, name: toolName };
  const active: ActiveCall = {
    callId: id,
    recordId: rerunOf?.id ?? id,
    tool,
    status: 'queued',
    cancel: () => cancelled.abort(),
  };
  let result: CallWithBody | undefined;
  calls.add(active);
  try {
    const [live, definition] = await prepare(core, execution, args, signal);
    const [{ session, unsafeCalls }, { via, via: connection = live.connection }] = [live, execution];
    if (!via && !isReadOnly(definition.annotations)) {
      // Past the limit, only a rule for any input vouches for the tool.
      const isKept = unsafeCalls.size < MAX_UNSAFE_CALLS && input.length < LONGEST_UNSAFE_INPUT;
      unsafeCalls.set(isKept ? `${toolName} ${input}` : toolName, { tool: toolName, input: isKept ? args : undefined });
    }
    const start: CallStart = {
      id,
      rerunOf: rerunOf?.id,
      ...(execution.unasked && { unasked: true }),
      ...(trigger === 'app' && { fromApp: true }),
      ...(via && { isApart: true }),
      sessionId: session.id,
      server: server.name,
      toolName,
      annotations: isObject(definition.annotations) ? definition.annotations : undefined,
      definition: server.tools.value.items.includes(definition)
        ? session.define(definitionOf(definition, (text) => connection.redact(text)))
        : undefined,
      // A rerun must sort after the call before it, even if that came from a machine whose clock is ahead.
      startedAt: Math.max(Date.now(), (rerunOf?.after ?? 0) + 1),
      input,
    };
    // Stored first, so that a tab which dies during the call leaves evidence. A read that the user watches can wait.
    const sent = buildCall(start, { status: 'running' });
    const isWatched = trigger === 'button' || trigger === 'keyboard';
    if (isWatched && isReadOnly(definition.annotations)) session.saveIfSlow(sent);
    else session.save([sent]).catch(core.report);
    calls.update(active, {
      status: 'running',
      sent: trigger === 'app' ? undefined : sent,
      tool: { ...tool, server: server.name },
    });
    core.telemetry.emit({
      type: 'run-started',
      sessionId: session.id,
      server: server.name,
      toolName,
      callId: id,
      trigger,
    });

    const sentAt = performance.now();
    const onProgress = (progress: ActiveCall['progress']): void => calls.update(active, { progress });
    const typed = argumentsAsTyped(input);
    const outcome = await server.callTraffic.during(id, typed, () =>
      server.replies.recordDuring(() =>
        connection.callTool(definition, typed, { signal, timeoutMs, onProgress, callId: id, asTask: execution.asTask }),
      ),
    );
    // The server's status then tells a slow tool from a frozen process.
    if (outcome.failure === 'timeout' && server.live) void Promise.allSettled([server.ping(server.live)]);
    const durationMs = outcome.durationMs ?? Math.round(performance.now() - sentAt);
    await letPageRespond();
    result = buildCall(start, { ...outcome, durationMs }, core.countTokens);
    await session.save([result]).catch(core.report);
    announceEnd(core, result, outcome, trigger);
    return result;
  } finally {
    // An app's call must not take the Result pane from that app.
    calls.update(active, { status: 'ended', result: trigger === 'app' ? undefined : result });
  }
}

function inputText(input: ToolCall['input']): string {
  if (typeof input === 'string') return input.trim() ? input : '{}';
  return stringifyJson(input ?? {});
}

async function send(core: Core, request: ToolCall & PanelOptions): Promise<CallWithBody> {
  const { tool: toolName, signal, timeoutMs, trigger = 'api', asTask, asStored } = request;
  if (typeof toolName !== 'string' || !toolName) throw new TypeError('callTool needs the name of a tool.');
  const server = serversOf(core).require(request.server, toolName);
  const input = inputText(request.input);
  return execute(core, { server, toolName, input, asTask, asStored, signal, timeoutMs, trigger });
}

/** For a view, which shows the call as it is stored. Making a record of a big result takes time. */
export const senderOf = service('sender', 'history', (core) => (call: ToolCall & PanelOptions) => send(core, call));

export async function callTool(core: Core, request: ToolCall): Promise<InspectorRecord> {
  const result = await send(core, request);
  await letPageRespond();
  return buildRecord(result, result, undefined, 0);
}
