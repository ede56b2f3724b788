import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { isObject, jsonInText, stringifyJson } from '../../util/json/json.js';
import { splitBatch } from '../wire/messages.js';
import type { Channel, HostFrame, OpenChannel } from './channel.js';
import type { LinkEvents } from './link.js';

const STDERR_LINES = 25;

const isMessage = (value: unknown): boolean =>
  isObject(value) && ('jsonrpc' in value || ('id' in value && ('result' in value || 'error' in value)));

/** JSON-RPC over the lines of a hosted process. Unlike the SDK's transport, it reports stdout noise. */
export class LineTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  runDir?: string;
  private channel?: Channel;
  private stderrTail: string[] = [];

  constructor(
    private readonly open: OpenChannel,
    private readonly events: LinkEvents,
  ) {}

  async start(): Promise<void> {
    this.channel = this.open((frame) => this.receive(frame));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.channel) throw new Error('The server is not running.');
    this.channel.send({ type: 'stdin', line: stringifyJson(message) });
  }

  async close(): Promise<void> {
    const { channel } = this;
    if (!channel) return;
    this.channel = undefined;
    this.onclose?.();
    await channel.close();
  }

  private receive(frame: HostFrame): void {
    if (frame.type === 'stdout') this.receiveLine(frame.line);
    else if (frame.type === 'wanted') this.events.wanted();
    else if (frame.type === 'started') this.runDir = frame.runDir;
    else if (frame.type === 'stderr') {
      this.stderrTail = [...this.stderrTail, frame.line.slice(0, 300)].slice(-STDERR_LINES);
      this.events.traffic({ kind: 'stderr', text: frame.line });
    } else if (frame.type === 'closed' && this.channel) {
      const tail = frame.unreachable ? '' : this.stderrTail.join('\n').trim();
      this.events.lost(tail ? `${frame.reason} Its last output:\n${tail}` : frame.reason, frame);
    }
  }

  private receiveLine(line: string): void {
    const parts = splitBatch(line);
    if (parts[0] !== line) {
      this.events.note('The server sent a batch, which neither SDK reads on stdio.');
      return parts.forEach((part) => this.receiveLine(part));
    }
    const message = jsonInText(line);
    // A print with no line end puts noise in front of the next message.
    const start = message ? 0 : line.search(/\{\s*"(jsonrpc|id|result|error|method)"\s*:/);
    if (start > 0 && line.includes('"jsonrpc"', start)) {
      this.noise(line.slice(0, start));
      this.receiveLine(line.slice(start));
      return;
    }
    const text = message && !isMessage(message) ? line : this.events.text(line, message);
    if (text !== line || isMessage(message)) this.onmessage?.(JSON.parse(text) as JSONRPCMessage);
    else this.noise(line);
  }

  private noise(text: string): void {
    if (text.trim()) this.events.traffic({ kind: 'noise', text });
  }
}
