import { messageOf } from '../../model/errors.js';
import { formatSize } from '../../model/format.js';
import { jsonInText } from '../../model/json.js';
import type { JsonObject } from '../../model/types.js';
import { MAX_LINE_BYTES } from '../../project/traffic-log.js';
import { CallTracker, type Identity } from '../../transport/call-tracker.js';
import { LineSplitter } from '../servers/lines.js';
import type { LogWriter } from './log-writer.js';
import { warnOnce } from './warn.js';

/** Traffic is only queued as it passes, and read this much later, in bulk. */
const DELAY_MS = 50;

/** Turns a byte stream into messages. Other lines are the server's noise, and none of our business. */
function messageReader(onMessage: (message: JsonObject) => void): { push(chunk: Buffer): void; flush(): void } {
  const onLine = (line: string): void => {
    const message = jsonInText(line);
    if (message) onMessage(message as JsonObject);
  };
  let lines = new LineSplitter(onLine);
  return {
    flush: () => lines.flush(),
    push(chunk) {
      lines.push(chunk);
      if (lines.buffered <= MAX_LINE_BYTES) return;
      warnOnce(`A message over ${formatSize(MAX_LINE_BYTES)} was passed on, but not logged.`);
      lines = new LineSplitter(onLine);
    },
  };
}

/** Logs the calls in traffic that was already passed on. Nothing that goes wrong here reaches the agent. */
export class Recorder {
  private queue: [time: number, step: () => void][] = [];
  private timer?: NodeJS.Timeout;
  /** When the traffic that is being read passed. */
  private time = Date.now();
  private readonly startedAt = Date.now();
  private who: Identity = {};
  private described?: Identity;
  /** Some clients start a server once only to ask for its versions. That is no session. */
  private isPastProbe = false;
  private hasCalls = false;

  private readonly tracker = new CallTracker(
    {
      identified: (who) => (this.who = who),
      started: (call) => {
        this.hasCalls = true;
        this.log.add(call, { status: 'running' });
      },
      ended: (call, outcome, durationMs) => this.log.add(call, { ...outcome, durationMs }),
    },
    () => this.time,
  );
  private readonly client = messageReader((message) => {
    this.isPastProbe ||= message.method !== 'server/discover';
    this.tracker.fromClient(message);
  });
  private readonly server = messageReader((message) => this.tracker.fromServer(message));

  /** `label` stands in for a server that has no `name` and reports none. */
  constructor(
    private readonly log: LogWriter,
    private readonly names: { name?: string; label: string },
  ) {}

  fromClient(chunk: Buffer): void {
    this.later(() => this.client.push(chunk));
  }

  fromServer(chunk: Buffer): void {
    this.later(() => this.server.push(chunk));
  }

  /** A request will get no reply from the server. */
  failed(request: JsonObject, error: Error): void {
    this.later(() => this.tracker.sendFailed(request, error));
  }

  flush(): Promise<void> {
    this.readQueue();
    this.describe(this.hasCalls || (this.names.name ?? this.who.serverName) !== undefined);
    return this.log.flush();
  }

  /** `reason` is what the calls that are still running end with. */
  close(reason: string): Promise<void> {
    this.later(() => {
      this.server.flush();
      this.tracker.closed(reason);
    });
    this.readQueue();
    this.describe(true);
    return this.log.close();
  }

  private later(step: () => void): void {
    this.queue.push([Date.now(), step]);
    this.timer ??= setTimeout(() => void this.flush(), DELAY_MS);
  }

  private readQueue(): void {
    const { queue } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.queue = [];
    for (const [time, step] of queue) {
      this.time = time;
      try {
        step();
      } catch (error) {
        warnOnce(`A message was passed on, but not logged: ${messageOf(error)}`);
      }
    }
  }

  private describe(isDue: boolean): void {
    const { who, names, startedAt } = this;
    if (!isDue || !this.isPastProbe || who === this.described) return;
    this.described = who;
    this.log.describe({ clientName: who.clientName, server: names.name ?? who.serverName ?? names.label, startedAt });
  }
}
