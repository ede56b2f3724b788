/** A second, and two more for each whole megabyte of text among the arguments. */
export function timeLimitMs(args: unknown[]): number {
  const length = args.reduce<number>((sum, arg) => sum + (typeof arg === 'string' ? arg.length : 0), 0);
  return 1000 + 2000 * Math.floor(length / 1e6);
}

/** No worker or VM is available to enforce the time limit, so the task was not started. */
export class CannotStopError extends Error {
  override name = 'CannotStopError';
}
