import type { Channel, OpenChannel } from '../../transport/links/channel.js';
import { fieldsOf } from '../../transport/wire/messages.js';
import { Emitter } from '../../util/emitter.js';
import { type JsonObject, jsonInText, stringifyJson } from '../../util/json/json.js';
import { refusing } from '../servers/host-server.js';
import type { ServerConfig } from '../servers/server-config.js';
import { RunningTasks } from './running-tasks.js';

/** A file's clock is coarser than ours, and a server may finish a write just after its reply. */
const BEFORE_MS = 10;
const AFTER_MS = 40;
const KEPT_MS = 10_000;
const POLL_MS = 250;
export const FINISH_SECONDS = 60;
const STILL_FINISHING = `Its earlier process is finishing a closed page's call, for up to ${FINISH_SECONDS} s.`;

/** The processes that are finishing calls. Hosts share it, since an editor makes a new one for each panel. */
const finishing = new Map<Channel, ServerConfig>();

const messageIn = (text = ''): JsonObject => fieldsOf(jsonInText(text));

/** A subscription stays open while the server is idle. */
const isWork = ({ id, method }: JsonObject): boolean =>
  id !== undefined && method !== undefined && method !== 'subscriptions/listen';

/** When the servers were busy: starting, answering a request, or stopping. It also lets their tool calls finish. */
export class Activity {
  runningCalls = 0;
  readonly stopWaiting = new Emitter<void>();
  private spans: { from: number; to: number }[] = [];

  wasBusyAt(time: number): boolean {
    return this.spans.some(({ from, to }) => time >= from - BEFORE_MS && time <= to + AFTER_MS);
  }

  /** Wraps `open`, to record when its channels are busy. */
  track(open: OpenChannel, config: ServerConfig): OpenChannel {
    return (onFrame, fixture): Channel => {
      // A new process would read what the old one has half written.
      if ([...finishing.values()].some(({ root, name }) => root === config.root && name === config.name))
        return refusing(STILL_FINISHING, false)(onFrame);
      const pending = new Map<unknown, { request: JsonObject; end: () => void }>();
      const calls = new Set<unknown>();
      const questions = new Set<unknown>();
      /** Set once the page is gone. */
      let onIdle: (() => void) | undefined;
      const end = (id: unknown): void => {
        pending.get(id)?.end();
        pending.delete(id);
        if (calls.delete(id)) this.runningCalls--;
        if (!calls.size) onIdle?.();
      };
      const begin = (id: unknown, message: JsonObject): void => {
        if (!isWork(message)) return;
        end(id);
        pending.set(id, { request: message, end: this.begin() });
        if (message.method === 'tools/call' && calls.add(id)) this.runningCalls++;
      };
      const tasks = new RunningTasks((taskId, isRunning) => {
        const id = `task ${taskId}`;
        return isRunning ? begin(id, { id, method: 'tools/call' }) : end(id);
      });
      const pollTasks = (): void => {
        for (const request of tasks.polls()) {
          begin(request.id, request);
          channel.send({ type: 'stdin', line: stringifyJson(request) });
        }
      };
      const endAll = (): void => [...pending.keys()].forEach(end);
      const failQuestions = (): void => {
        const error = { code: -32603, message: 'The page was closed.' };
        for (const id of questions) channel.send({ type: 'stdin', line: stringifyJson({ jsonrpc: '2.0', id, error }) });
        questions.clear();
      };
      const channel = open((frame) => {
        if (frame.type === 'closed') endAll();
        else if (frame.type === 'end') end(frame.id);
        else if (frame.type === 'stdout' && pending.size) {
          const message = messageIn(frame.line);
          const { id, method } = message;
          if (method === undefined) {
            tasks.noteReply(pending.get(id)?.request ?? {}, message);
            end(id);
          } else if (id !== undefined) questions.add(id);
        }
        if (onIdle) failQuestions();
        else onFrame(frame);
      }, fixture);
      const finishCalls = (): Promise<void> =>
        new Promise((resolve) => {
          onIdle = resolve;
          if (!('url' in config)) finishing.set(channel, config);
          setTimeout(resolve, FINISH_SECONDS * 1000).unref();
          this.stopWaiting.subscribe(onIdle);
          failQuestions();
        });
      return {
        setPaused: (isPaused) => channel.setPaused?.(isPaused),
        send(frame) {
          if (frame.type === 'abort') end(frame.id);
          else if (frame.type === 'fetch') begin(frame.id, messageIn(frame.body));
          else if (frame.type === 'stdin') {
            const message = messageIn(frame.line);
            // An older server may never answer the probe that came before its handshake.
            if (message.method === 'notifications/initialized') endAll();
            if (message.method === 'notifications/cancelled') end(fieldsOf(message.params).requestId);
            if (message.method === undefined) questions.delete(message.id);
            begin(message.id, message);
          }
          channel.send(frame);
        },
        close: async (isPageGone) => {
          if (isPageGone && calls.size) {
            const polling = setInterval(pollTasks, POLL_MS);
            await finishCalls();
            clearInterval(polling);
          }
          finishing.delete(channel);
          await Promise.resolve(channel.close()).finally(this.begin()).finally(endAll);
        },
      };
    };
  }

  private begin(): () => void {
    const span = { from: Date.now(), to: Infinity };
    this.spans = [...this.spans.filter(({ to }) => to > span.from - KEPT_MS), span];
    return () => void (span.to = Date.now());
  }
}
