/** A second, and two more for each whole megabyte of text among the arguments. */
export function timeLimitMs(args: unknown[]): number {
  const length = args.reduce<number>((sum, arg) => sum + (typeof arg === 'string' ? arg.length : 0), 0);
  return 1000 + 2000 * Math.floor(length / 1e6);
}

/** There is no place where the work could be stopped, so it was not started. */
export class CannotStopError extends Error {
  override name = 'CannotStopError';
}
