import { buildCall } from '../../model/calls/call.js';
import type { CallEnd, CallWithBody, Tool } from '../../model/types.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { LiveSession } from '../../store/live-session.js';
import { CallTracker, type TrackedCall } from '../../transport/wire/call-tracker.js';
import { intercept } from '../../transport/wire/intercept.js';
import type { HostTransport } from '../../transport/types.js';
import { parseJson, stringifyJson } from '../../util/json/json.js';
import type { Core } from '../core.js';

/** A busy client's calls share a transaction, and a quick call is written once rather than twice. */
const GATHER_MS = 100;
/** Each transaction slows the client a little, so one that makes this many calls in a batch gets longer batches. */
const BUSY = { calls: 10, gatherMs: 400 };

/** Wraps a host's transport, and records its calls. Nothing that goes wrong here reaches the host's client. */
export function observe<T extends HostTransport>(core: Core, transport: T, givenName: string | undefined): T {
  const identity = { server: givenName ?? '', clientName: undefined as string | undefined };
  const unsaved = new Map<string, () => CallWithBody>();
  let isBusy = false;
  let session: LiveSession | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const currentSession = (): LiveSession => (session ??= new LiveSession(core.recorder, identity, core.report, save));
  const save = (): void => {
    clearTimeout(timer);
    timer = undefined;
    isBusy = unsaved.size >= BUSY.calls;
    if (unsaved.size) session?.save([...unsaved.values()].map((built) => built())).catch(core.report);
    unsaved.clear();
  };
  const record = (call: TrackedCall, end: CallEnd): void => {
    const start = { ...call, server: identity.server, sessionId: currentSession().id };
    // A result is copied at once, since the host may change it. Most starts are replaced before they are saved.
    const ended = hasEnded(end) ? buildCall(start, end, core.countTokens) : undefined;
    unsaved.set(call.id, () => ended ?? buildCall(start, end));
    timer ??= setTimeout(save, isBusy ? BUSY.gatherMs : GATHER_MS);
  };
  const tracker = new CallTracker({
    identified({ clientName, serverName = '' }) {
      Object.assign(identity, { clientName, server: givenName ?? serverName });
      currentSession().setIdentity(identity);
    },
    // A copy, since the host may change its tools before they are stored.
    listed: (tools) => currentSession().setToolList(parseJson(stringifyJson(tools)) as Tool[], (text) => text),
    started: (call) => record(call, { status: 'running' }),
    ended: (call, outcome, durationMs) => record(call, { ...outcome, durationMs }),
  });
  const safely = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      core.report(error);
    }
  };

  return intercept(transport, {
    async send(message, options) {
      safely(() => {
        tracker.fromClient(message);
        const { requestSignal } = (options ?? {}) as { requestSignal?: AbortSignal };
        requestSignal?.addEventListener('abort', () => safely(() => tracker.cancelled(message)));
      });
      try {
        await transport.send(message, options);
      } catch (error) {
        safely(() => tracker.sendFailed(message, error));
        throw error;
      }
    },
    receive(message, extra, deliver) {
      safely(() => tracker.fromServer(message));
      deliver(message, extra);
    },
    closed: () =>
      safely(() => {
        tracker.closed();
        save();
        void session?.end();
        session = undefined;
      }),
  });
}
