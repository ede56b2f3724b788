import { buildCall } from '../../model/calls/call.js';
import type { CallEnd, CallWithBody, Tool } from '../../model/types.js';
import { hasEnded } from '../../model/calls/outcome.js';
import { LiveSession } from '../../store/live-session.js';
import { CallTracker, type TrackedCall } from '../../transport/wire/call-tracker.js';
import { intercept } from '../../transport/wire/intercept.js';
import type { HostTransport } from '../../transport/types.js';
import { parseJson, stringifyJson } from '../../util/json/json.js';
import type { Core } from '../core.js';

/** A call that ends sooner than this is written once rather than twice. */
const QUICK_MS = 100;

/** Wraps a host's transport, and records its calls. Nothing that goes wrong here reaches the host's client. */
export function observe<T extends HostTransport>(core: Core, transport: T, givenName: string | undefined): T {
  const identity = { server: givenName ?? '', clientName: undefined as string | undefined };
  const unsaved = new Map<string, () => CallWithBody>();
  let isWriting = false;
  /** A call has ended since the last write began. */
  let isDue = false;
  let session: LiveSession | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const currentSession = (): LiveSession => (session ??= new LiveSession(core.recorder, identity, core.report, save));
  const save = (): void => {
    clearTimeout(timer);
    timer = undefined;
    isDue = false;
    if (!session || !unsaved.size) return;
    const calls = [...unsaved.values()].map((built) => built());
    unsaved.clear();
    isWriting = true;
    void session
      .save(calls)
      .catch(core.report)
      .then(() => {
        isWriting = false;
        if (isDue) save();
      });
  };
  /** The calls that end during one write share the next. */
  const saveWhenFree = (): void => {
    isDue = true;
    if (!isWriting) save();
  };
  const record = (call: TrackedCall, end: CallEnd): void => {
    const start = { ...call, server: identity.server, sessionId: currentSession().id };
    // A result is copied at once, since the host may change it. Most starts are replaced before they are saved.
    const ended = hasEnded(end) ? buildCall(start, end, core.countTokens) : undefined;
    unsaved.set(call.id, () => ended ?? buildCall(start, end));
    if (ended) saveWhenFree();
    else timer ??= setTimeout(saveWhenFree, QUICK_MS);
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
