const BATCH = 4096;
const LONG_PIECE = 100;

/** Joins millions of tiny pieces, for which `+=` would make as many strings. */
export class TextBuilder {
  length = 0;
  private text = '';
  private codes: number[] = [];

  add(source: string, from = 0, to = source.length): void {
    this.length += to - from;
    if (to - from > LONG_PIECE) this.text = this.toString() + source.slice(from, to);
    else for (let at = from; at < to; at++) this.codes.push(source.charCodeAt(at));
    if (this.codes.length > BATCH) this.toString();
  }

  toString(): string {
    this.text += String.fromCharCode(...this.codes);
    this.codes = [];
    return this.text;
  }
}
