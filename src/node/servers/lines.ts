/** A longer line of stderr is passed on in pieces. */
export const MAX_STDERR_LINE_BYTES = 64_000;

/** Splits a byte stream into lines. Whole lines are decoded, so a character split between chunks survives. */
export class LineSplitter {
  private pending: Buffer[] = [];
  /** The size of the unfinished line. */
  buffered = 0;

  /** An unfinished line is flushed once it is over `maxBytes`. */
  constructor(
    private readonly onLine: (line: string) => void,
    private readonly maxBytes = Infinity,
  ) {}

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end !== -1; end = chunk.indexOf(0x0a, start)) {
      this.pending.push(chunk.subarray(start, end));
      start = end + 1;
      this.emit();
    }
    if (start === chunk.length) return;
    this.pending.push(chunk.subarray(start));
    this.buffered += chunk.length - start;
    if (this.buffered > this.maxBytes) this.emit();
  }

  /** Gives up waiting for the unfinished line's end. */
  flush(): void {
    if (this.buffered) this.emit();
  }

  private emit(): void {
    const line = Buffer.concat(this.pending).toString();
    this.pending = [];
    this.buffered = 0;
    this.onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }
}
