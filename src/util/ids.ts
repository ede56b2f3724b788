/** An id that sorts by time. `crypto.randomUUID` is missing on plain `http://`, so it is not used. */
export function newId(): string {
  const random = [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => (byte % 36).toString(36));
  return Date.now().toString(36) + random.join('');
}
