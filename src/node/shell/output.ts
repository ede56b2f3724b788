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

const WIDEST_COLUMN = 40;

export function columns(rows: string[][]): string {
  const widthOf = (column: number): number =>
    rows.reduce((width, row) => Math.max(width, Math.min(row[column]?.length ?? 0, WIDEST_COLUMN)), 0);
  const widths = (rows[0] ?? []).map((_cell, column) => widthOf(column));
  const line = (row: string[]): string => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ');
  return rows.map((row) => line(row).trimEnd()).join('\n');
}
