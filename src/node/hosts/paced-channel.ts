import type { Channel, HostFrame, OpenChannel, PageFrame } from '../../transport/links/channel.js';
import { costOf } from '../../host/pacing.js';
import { isObject, jsonInText } from '../../util/json/json.js';

/** From this backlog on, droppable frames are buffered. All limits are in units of `costOf`. */
const BEHIND = 1_000_000;
/** The size of that buffer. Past it the oldest frame is dropped, since a server's last output matters most. */
const MAX_BUFFERED = 200_000;
/** With this backlog the server's output is no longer read. */
const FULL = 8_000_000;
const REPORT_MS = 1000;

const ONE_EVENT = /^(?:id: .*\n)?event: message\ndata: ([^]*)\n\n$/;

/**
 * Whether a frame may be dropped: `true` for a log line, a key for a notification that the next one with that key
 * replaces, and `false` for anything that a call may be waiting for.
 */
function droppable(frame: HostFrame): boolean | string {
  if (frame.type === 'stderr') return frame.waiting === undefined;
  const text = frame.type === 'stdout' ? frame.line : frame.type === 'chunk' && ONE_EVENT.exec(frame.text)?.[1];
  if (typeof text !== 'string') return false;
  if (!/"(jsonrpc|id|method)"/.test(text)) return frame.type === 'stdout';
  const message = text.includes('"method"') && jsonInText(text.replaceAll('\ndata: ', '\n'));
  if (!isObject(message) || 'id' in message) return false;
  const { method, params } = message;
  if (method === 'notifications/message') return true;
  if (!/^notifications\/(progress|resources\/updated|\w+\/list_changed)$/.test(String(method))) return false;
  return `${String(method)} ${isObject(params) ? String(params.progressToken ?? params.uri) : ''}`;
}

/**
 * A channel to a page, which may read more slowly than the server writes. Logs and notifications are thinned out, so
 * that replies do not queue behind them. Nothing else is ever dropped: the server is made to wait.
 */
export class PacedChannel implements Channel {
  private readonly channel: Channel;
  private backlog = 0;
  /** Oldest first. */
  private readonly notifications = new Map<string, HostFrame>();
  private lines: HostFrame[] = [];
  private bufferedCost = 0;
  private dropped = 0;
  private reporting?: NodeJS.Timeout;

  constructor(
    open: OpenChannel,
    private readonly onFrame: (frame: HostFrame) => void,
  ) {
    this.channel = open((frame) => this.receive(frame));
  }

  send(frame: PageFrame): void {
    if (frame.type !== 'ack') return this.channel.send(frame);
    this.backlog -= frame.cost;
    if (this.backlog < BEHIND) this.flush();
    if (this.backlog < FULL) this.channel.setPaused?.(false);
  }

  close(isPageGone?: boolean): void | Promise<void> {
    this.channel.setPaused?.(false);
    return this.channel.close(isPageGone);
  }

  private receive(frame: HostFrame): void {
    const kind = this.backlog >= BEHIND && droppable(frame);
    if (kind) return this.buffer(frame, kind);
    // What came before a reply stays before it.
    this.flush();
    if (frame.type === 'closed') this.reportDropped();
    this.forward(frame);
    if (this.backlog >= FULL) this.channel.setPaused?.(true);
  }

  private buffer(frame: HostFrame, kind: true | string): void {
    if (kind === true) this.lines.push(frame);
    else {
      this.dropNotification(kind);
      this.notifications.set(kind, frame);
    }
    this.bufferedCost += costOf(frame);
    while (this.bufferedCost > MAX_BUFFERED && this.lines.length + this.notifications.size > 1) {
      if (this.lines.length) this.drop(this.lines.shift());
      else this.dropNotification(this.notifications.keys().next().value ?? '');
    }
  }

  private dropNotification(key: string): void {
    this.drop(this.notifications.get(key));
    this.notifications.delete(key);
  }

  private drop(frame: HostFrame | undefined): void {
    if (!frame) return;
    this.bufferedCost -= costOf(frame);
    this.dropped++;
    this.reporting ??= setTimeout(() => this.reportDropped(), REPORT_MS).unref();
  }

  private flush(): void {
    if (!this.bufferedCost) return;
    const buffered = [...this.lines, ...this.notifications.values()];
    this.lines = [];
    this.notifications.clear();
    this.bufferedCost = 0;
    for (const frame of buffered) this.forward(frame);
  }

  private reportDropped(): void {
    clearTimeout(this.reporting);
    this.reporting = undefined;
    if (!this.dropped) return;
    const count = this.dropped.toLocaleString('en');
    this.dropped = 0;
    this.forward({
      type: 'stderr',
      line: `The server wrote faster than this page reads. Log lines and notifications dropped: ${count}.`,
    });
  }

  private forward(frame: HostFrame): void {
    this.backlog += costOf(frame);
    this.onFrame(frame);
  }
}
