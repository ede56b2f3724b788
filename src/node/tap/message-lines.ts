import { MAX_LINE_BYTES } from '../../project/traffic/format.js';
import { LineSplitter } from '../servers/lines.js';

const EDGE_BYTES = 500;
const ID = String.raw`"id"\s*:\s*(0|-?[1-9]\d*|"[^"\\\x00-\x1f]*")\s*`;
const VERSION = String.raw`"jsonrpc"\s*:\s*"2\.0"\s*`;
/** Beside its one large member, a reply has only these two, so its id is at one of its ends. */
const ID_FIRST = new RegExp(String.raw`^\s*\{\s*(?:${VERSION},\s*)?${ID},\s*(?:${VERSION},\s*)?"(?:result|error)"`);
const ID_LAST = new RegExp(String.raw`,\s*${ID}(?:,\s*${VERSION})?\}\s*$`);
const BODY_FIRST = new RegExp(String.raw`^\s*\{\s*(?:${VERSION},\s*)?"(?:result|error)"`);

/** Splits a byte stream into lines, and keeps only the ends of one that is too large to log. */
export class MessageLines {
  private lines: LineSplitter;
  private head: Buffer = Buffer.alloc(0);
  /** Set while a line is being skipped. */
  private tail?: Buffer;

  /** `onSkipped` gets the id, as JSON text, of a line that is a reply. */
  constructor(
    private readonly onLine: (line: string) => void,
    private readonly onSkipped: (replyId?: string) => void,
  ) {
    this.lines = new LineSplitter(onLine);
  }

  push(chunk: Buffer): void {
    if (this.tail) return this.skip(this.tail, chunk);
    const before = this.lines.buffered;
    this.lines.push(chunk);
    const { buffered } = this.lines;
    if (!buffered) return;
    if (buffered <= chunk.length) this.head = Buffer.from(chunk.subarray(-buffered).subarray(0, EDGE_BYTES));
    else if (before < EDGE_BYTES) this.head = Buffer.concat([this.head, chunk.subarray(0, EDGE_BYTES)]);
    if (buffered <= MAX_LINE_BYTES) return;
    this.lines = new LineSplitter(this.onLine);
    this.tail = chunk.subarray(-EDGE_BYTES);
  }

  flush(): void {
    if (this.tail) this.skip(this.tail, Buffer.from('\n'));
    else this.lines.flush();
  }

  private skip(before: Buffer, chunk: Buffer): void {
    const end = chunk.indexOf(0x0a);
    const last = (end === -1 ? chunk : chunk.subarray(0, end)).subarray(-EDGE_BYTES);
    const tail = Buffer.concat([before, last]).subarray(-EDGE_BYTES);
    this.tail = end === -1 ? tail : undefined;
    if (end === -1) return;
    const head = this.head.toString();
    this.onSkipped((BODY_FIRST.test(head) ? ID_LAST.exec(tail.toString()) : ID_FIRST.exec(head))?.[1]);
    this.push(chunk.subarray(end + 1));
  }
}
