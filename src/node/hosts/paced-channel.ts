import type { Channel, HostFrame, OpenChannel, PageFrame } from '../../transport/links/channel.js';
import { costOf } from '../../host/pacing.js';
import { isObject, jsonInText } from '../../util/json/json.js';

/** A page with this backlog is behind, and what it can do without is held back. All are in units of `costOf`. */
const BEHIND = 1_000_000;
/** How much is held back. Past it the oldest goes, since a server's last words matter most. */
const HELD = 200_000;
/** With this backlog the server's output is no longer read. */
const FULL = 8_000_000;
const REPORT_MS = 1000;

const ONE_EVENT = /^(?:id: .*\n)?event: message\ndata: ([^]*)\n\n$/;

/**
 * Whether the page can do without a frame: `true` for a line of a log, a key for news that its next issue replaces,
 * and `false` for anything that a call may be waiting for.
 */
function dispensable(frame: HostFrame): boolean | string {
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

class PacedChannel implements Channel {
  private readonly channel: Channel;
  private backlog = 0;
  /** Oldest first. */
  private readonly news = new Map<string, HostFrame>();
  private lines: HostFrame[] = [];
  private heldCost = 0;
  private dropped = 0;
  private reporting?: NodeJS.Timeout;

  constructor(
    open: OpenChannel,
    private readonly onFrame: (frame: HostFrame) => void,
  ) {
    this.channel = open((frame) => this.take(frame));
  }

  send(frame: PageFrame): void {
    if (frame.type !== 'taken') return this.channel.send(frame);
    this.backlog -= frame.cost;
    if (this.backlog < BEHIND) this.release();
    if (this.backlog < FULL) this.channel.hold?.(false);
  }

  close(): void | Promise<void> {
    this.channel.hold?.(false);
    return this.channel.close();
  }

  private take(frame: HostFrame): void {
    const kind = this.backlog >= BEHIND && dispensable(frame);
    if (kind) return this.keep(frame, kind);
    // What came before a reply stays before it.
    this.release();
    if (frame.type === 'closed') this.report();
    this.pass(frame);
    if (this.backlog >= FULL) this.channel.hold?.(true);
  }

  private keep(frame: HostFrame, kind: true | string): void {
    if (kind === true) this.lines.push(frame);
    else {
      this.dropNews(kind);
      this.news.set(kind, frame);
    }
    this.heldCost += costOf(frame);
    while (this.heldCost > HELD && this.lines.length + this.news.size > 1) {
      if (this.lines.length) this.drop(this.lines.shift());
      else this.dropNews(this.news.keys().next().value ?? '');
    }
  }

  private dropNews(key: string): void {
    this.drop(this.news.get(key));
    this.news.delete(key);
  }

  private drop(frame: HostFrame | undefined): void {
    if (!frame) return;
    this.heldCost -= costOf(frame);
    this.dropped++;
    this.reporting ??= setTimeout(() => this.report(), REPORT_MS).unref();
  }

  private release(): void {
    if (!this.heldCost) return;
    const held = [...this.lines, ...this.news.values()];
    this.lines = [];
    this.news.clear();
    this.heldCost = 0;
    for (const frame of held) this.pass(frame);
  }

  private report(): void {
    clearTimeout(this.reporting);
    this.reporting = undefined;
    if (!this.dropped) return;
    const count = this.dropped.toLocaleString('en');
    this.dropped = 0;
    this.pass({
      type: 'stderr',
      line: `The server wrote faster than this page reads. Log lines and notifications dropped: ${count}.`,
    });
  }

  private pass(frame: HostFrame): void {
    this.backlog += costOf(frame);
    this.onFrame(frame);
  }
}

/**
 * Opens a channel for a page, which may read more slowly than the server writes. Logs and notifications are thinned
 * out, so that replies do not queue behind them. Nothing else is ever dropped: the server is made to wait.
 */
export function openPaced(open: OpenChannel, onFrame: (frame: HostFrame) => void): Channel {
  return new PacedChannel(open, onFrame);
}
