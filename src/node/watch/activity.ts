import type { Channel, OpenChannel } from '../../transport/links/channel.js';
import { fieldsOf } from '../../transport/wire/messages.js';
import { type JsonObject, jsonInText } from '../../util/json/json.js';

/** A file's clock is coarser than ours, and a server may finish a write just after its reply. */
const BEFORE_MS = 10;
const AFTER_MS = 40;
const KEPT_MS = 10_000;

const messageIn = (text = ''): JsonObject => fieldsOf(jsonInText(text));

/** A subscription stays open while the server is idle. */
const isWork = ({ id, method }: JsonObject): boolean =>
  id !== undefined && method !== undefined && method !== 'subscriptions/listen';

/** When the servers were busy: starting, answering a request, or stopping. */
export class Activity {
  private spans: { from: number; to: number }[] = [];

  wasBusyAt(time: number): boolean {
    return this.spans.some(({ from, to }) => time >= from - BEFORE_MS && time <= to + AFTER_MS);
  }

  /** Wraps `open`, to record when its channels are busy. */
  track(open: OpenChannel): OpenChannel {
    return (onFrame): Channel => {
      const pending = new Map<unknown, () => void>();
      const end = (id: unknown): void => {
        pending.get(id)?.();
        pending.delete(id);
      };
      const begin = (id: unknown): void => {
        end(id);
        pending.set(id, this.begin());
      };
      const endAll = (): void => [...pending.keys()].forEach(end);
      const channel = open((frame) => {
        if (frame.type === 'closed') endAll();
        else if (frame.type === 'end') end(frame.id);
        else if (frame.type === 'stdout' && pending.size) {
          const { id, method } = messageIn(frame.line);
          if (method === undefined) end(id);
        }
        onFrame(frame);
      });
      return {
        setPaused: (isPaused) => channel.setPaused?.(isPaused),
        send(frame) {
          if (frame.type === 'abort') end(frame.id);
          else if (frame.type === 'fetch' && isWork(messageIn(frame.body))) begin(frame.id);
          else if (frame.type === 'stdin') {
            const message = messageIn(frame.line);
            // An older server may never answer the probe that came before its handshake.
            if (message.method === 'notifications/initialized') endAll();
            if (message.method === 'notifications/cancelled') end(fieldsOf(message.params).requestId);
            if (isWork(message)) begin(message.id);
          }
          channel.send(frame);
        },
        close: () => Promise.resolve(channel.close()).finally(this.begin()).finally(endAll),
      };
    };
  }

  private begin(): () => void {
    const span = { from: Date.now(), to: Infinity };
    this.spans = [...this.spans.filter(({ to }) => to > span.from - KEPT_MS), span];
    return () => void (span.to = Date.now());
  }
}
