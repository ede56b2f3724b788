/** Splits a byte stream into lines. Whole lines are decoded, so a character split between chunks survives. */
export class LineSplitter {
  private pending: Buffer[] = [];
  private pendingBytes = 0;

  constructor(private readonly onLine: (line: string) => void) {}

  /** The size of the unfinished line. */
  get buffered(): number {
    return this.pendingBytes;
  }

  push(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end !== -1; end = chunk.indexOf(0x0a, start)) {
      this.pending.push(chunk.subarray(start, end));
      start = end + 1;
      this.emit();
    }
    if (start === chunk.length) return;
    this.pending.push(chunk.subarray(start));
    this.pendingBytes += chunk.length - start;
  }

  /** Gives up waiting for the unfinished line's end. */
  flush(): void {
    if (this.pendingBytes) this.emit();
  }

  private emit(): void {
    const line = Buffer.concat(this.pending).toString();
    this.pending = [];
    this.pendingBytes = 0;
    this.onLine(line.endsWith('\r') ? line.slice(0, -1) : line);
  }
}
