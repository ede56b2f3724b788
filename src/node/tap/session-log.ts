import { messageOf } from '../../util/errors.js';
import { formatSize } from '../../util/format.js';
import { jsonInText, parseJson, type JsonObject } from '../../util/json/json.js';
import type { Redact } from '../../model/servers/redact.js';
import { MAX_LINE_BYTES } from '../../project/traffic/format.js';
import { checkOutput } from '../../transport/features/output-check.js';
import { CallTracker, type Identity } from '../../transport/wire/call-tracker.js';
import { redactMessage } from '../../transport/wire/redact-message.js';
import { judgeInVm } from '../run-in-vm.js';
import { LineSplitter, MAX_STDERR_LINE_BYTES } from '../servers/lines.js';
import { redactorFor } from '../secrets/server-redactor.js';
import { describeServer, type ServerConfig } from '../servers/server-config.js';
import type { LogWriter } from './log-writer.js';
import { MessageLines } from './message-lines.js';
import { warn, warnOnce } from './warn.js';

const TOO_LARGE = `was passed on, but not logged: it is over ${formatSize(MAX_LINE_BYTES)}.`;

export interface SessionFacts {
  server: ServerConfig;
  startedAt: number;
}

export type Stream = 'client' | 'server' | 'stderr';

/** One event in the traffic. Its bytes are the next `length` of the delivery. */
export type Step = { time: number } & (
  | { kind: Stream; length: number }
  /** The request with this id, as JSON text, will get no reply from the server. */
  | { kind: 'failed'; id: string; message: string; status?: number }
  | { kind: 'tokens'; tokens: string[] }
  /** `reason` is what the calls that are still running end with. */
  | { kind: 'closed'; reason: string }
);

export interface Delivery {
  steps: Step[];
  bytes: Uint8Array;
}

/** Turns a byte stream into messages. Other lines are ignored. */
function messageReader(
  onMessage: (message: JsonObject, text: string) => void,
  onSkipped: (replyId?: string) => void,
  hide?: Redact,
): MessageLines {
  const onLine = (line: string): void => {
    try {
      const text = hide ? redactMessage(line, hide) : line;
      const message = jsonInText(text);
      if (message) onMessage(message as JsonObject, text);
    } catch (error) {
      warnOnce(`A message was passed on, but not logged: ${messageOf(error)}`);
    }
  };
  return new MessageLines(onLine, onSkipped);
}

/** Finds the session and its calls in traffic that was already passed on, and logs them. */
export class SessionLog {
  /** The time at which the current step passed the tap. */
  private time = 0;
  private who: Identity = {};
  private described?: Identity;
  /** Some clients start a server once only to ask for its versions. That is no session. */
  private isPastProbe = false;
  private hasCalls = false;
  private tokens: string[] = [];
  /** Ends when the calls so far are checked against their `outputSchema`, and handed to the writer in their order. */
  private checked: Promise<void> = Promise.resolve();

  private readonly tracker = new CallTracker(
    {
      identified: (who) => (this.who = who),
      listed: (tools) => this.writer.list(tools),
      started: (call) => {
        this.hasCalls = true;
        this.writer.add(call, { status: 'running' });
      },
      ended: (call, outcome, durationMs, tool) => {
        this.checked = this.checked
          .then(async () => this.writer.add(call, { ...(await checkOutput(outcome, tool, judgeInVm)), durationMs }))
          .catch((error: unknown) => warnOnce(`A call's end was not logged: ${messageOf(error)}`));
      },
    },
    () => this.time,
    true,
  );
  private readonly readers: Record<Stream, MessageLines | LineSplitter>;

  constructor(
    private readonly writer: LogWriter,
    private readonly facts: SessionFacts,
  ) {
    const { tracker } = this;
    const hide = redactorFor(facts.server, () => this.tokens);
    this.readers = {
      client: messageReader(
        (message) => {
          this.isPastProbe ||= message.method !== 'server/discover';
          this.tracker.fromClient(message);
        },
        () => warn(`A message from the agent ${TOO_LARGE}`),
      ),
      server: messageReader(
        (message, text) => this.tracker.fromServer(message, text),
        (replyId) => this.skippedFromServer(replyId),
        hide,
      ),
      stderr: new LineSplitter((line) => tracker.wantsStderr && tracker.fromStderr(hide(line)), MAX_STDERR_LINE_BYTES),
    };
  }

  /** Resolves once the delivery is written, or writing has failed. */
  take({ steps, bytes }: Delivery): Promise<void> {
    let offset = bytes.byteOffset;
    for (const step of steps) {
      this.time = step.time;
      if (step.kind === 'closed') return this.close(step.reason);
      if (step.kind === 'tokens') this.tokens = step.tokens;
      else if (step.kind === 'failed') {
        this.endRequest(step.id, Object.assign(new Error(step.message), { status: step.status }));
      } else {
        this.readers[step.kind].push(Buffer.from(bytes.buffer, offset, step.length));
        offset += step.length;
      }
    }
    this.tracker.flush();
    if (this.hasCalls || (this.facts.server.name ?? this.who.serverName) !== undefined) this.describe();
    return this.checked.then(() => this.writer.flush());
  }

  private skippedFromServer(replyId?: string): void {
    warn(`A message from the server ${TOO_LARGE}`);
    if (replyId) this.endRequest(replyId, new Error(`The reply ${TOO_LARGE}`));
  }

  private endRequest(id: string, error: Error): void {
    this.tracker.sendFailed({ id: parseJson(id), method: 'tools/call' }, error);
  }

  private close(reason: string): Promise<void> {
    this.readers.server.flush();
    this.readers.stderr.flush();
    this.tracker.closed(reason);
    this.describe();
    return this.checked.then(() => this.writer.close());
  }

  private describe(): void {
    const { who } = this;
    const { startedAt } = this.facts;
    const { name, label } = describeServer(this.facts.server);
    if (!this.isPastProbe || who === this.described) return;
    this.described = who;
    this.writer.describe({ clientName: who.clientName, server: name ?? who.serverName ?? label, startedAt });
  }
}
