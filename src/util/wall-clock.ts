// The text of an `<input type="datetime-local">`, in a time zone that may not be the browser's.

export function toWallClock(time: number, timeZone: string | undefined): string {
  // Swedish dates are written as in ISO 8601.
  return new Date(time).toLocaleString('sv', { timeZone }).replace(' ', 'T').slice(0, 16);
}

/** Undefined for an empty text, and for a year that is still being typed. */
export function fromWallClock(text: string, timeZone: string | undefined): number | undefined {
  const asUtc = Date.parse(`${text}Z`);
  if (!(asUtc >= 0)) return undefined;
  const correct = (guess: number): number => guess + asUtc - Date.parse(`${toWallClock(guess, timeZone)}Z`);
  // Twice, since the first guess may lie across a change of the clocks.
  return correct(correct(asUtc));
}
