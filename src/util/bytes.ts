/** The size of text in UTF-8. */
export function byteLength(text: string): number {
  // Chromium's `encode` takes 30 ms for 5 MB, and most results are ASCII.
  if (!/[\x80-\uffff]/.test(text)) return text.length;
  return new TextEncoder().encodeInto(text, new Uint8Array(text.length * 3)).written;
}
