import { isObject, stringifyJson } from '../../util/json/json.js';
import type { Progress, Traffic } from '../../transport/types.js';
import { printable } from '../terminal.js';

/** Prints the command's result. A pipe gets it untouched; a terminal must not obey a server's control characters. */
export function print(text: string): Promise<void> {
  const shown = process.stdout.isTTY ? printable(text) : text;
  return new Promise((resolve, reject) => {
    // A reader such as `head` may leave early.
    process.stdout.once('error', (error: NodeJS.ErrnoException) =>
      error.code === 'EPIPE' ? resolve() : reject(error),
    );
    process.stdout.write(shown.endsWith('\n') ? shown : `${shown}\n`, (error) => error ?? resolve());
  });
}

/** Everything but the command's result goes to stderr. */
export const printNote = (text: string): void => console.error(text);

export function showProgress({ progress, total, message }: Progress): void {
  printNote(`Progress: ${progress}${total === undefined ? '' : ` of ${total}`}${message ? `, ${message}` : ''}`);
}

/** Passes on what the server prints or logs. */
export function showTraffic(traffic: Traffic): void {
  if (traffic.kind === 'stderr' || traffic.kind === 'noise') return printNote(traffic.text);
  if (traffic.kind !== 'received' || traffic.message.method !== 'notifications/message') return;
  const { level, data } = isObject(traffic.message.params) ? traffic.message.params : {};
  printNote(`[${String(level)}] ${typeof data === 'string' ? data : stringifyJson(data)}`);
}
