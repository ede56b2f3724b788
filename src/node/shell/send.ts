import { buffer } from 'node:stream/consumers';
import { outputOf, outputText } from '../../model/calls/content.js';
import { encodeError, wireTextOf } from '../../model/calls/outcome.js';
import { selectText } from '../../model/calls/select.js';
import { statusLabel } from '../../model/labels.js';
import type { Outcome } from '../../model/types.js';
import { decodeText } from '../../project/project-files.js';
import { messageOf } from '../../util/errors.js';
import { type JsonObject, stringifyJson } from '../../util/json/json.js';
import { compilePath } from '../../util/json/locate.js';
import { argumentsAsTyped } from '../../util/json/syntax.js';
import { indentJson } from '../../util/json/text.js';
import { locateInVm } from '../run-in-vm.js';
import { UsageError, wholeNumber } from '../usage.js';
import { print, printNote } from './output.js';

export const SEND_OPTIONS = {
  select: { type: 'string' },
  json: { type: 'boolean' },
  timeout: { type: 'string' },
} as const;
export const INPUT_OPTION = { input: { type: 'string' } } as const;

const LONGEST_TIMEOUT_MS = 86_400_000;

/** Reads a flag's value before any server starts, so that a typo costs no call. */
async function readFlag<T>(flag: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (cause) {
    throw new UsageError(`${flag}: ${messageOf(cause)}`, { cause });
  }
}

/** A JSON object, or with "-" the one on stdin. */
export const readObject = (flag: string, word = ''): Promise<JsonObject> =>
  readFlag(flag, async () =>
    argumentsAsTyped(word === '-' ? decodeText('The input', await buffer(process.stdin)) : word),
  );

function wholeResult(outcome: Outcome): string {
  const text = outcome.sentResult ? stringifyJson(outcome.sentResult) : wireTextOf(outcome);
  return text === undefined
    ? stringifyJson({ error: outcome.error && encodeError(outcome.error) }, 2)
    : indentJson(text);
}

export interface Sending {
  timeoutMs?: number;
  /** Prints how a request ended, and gives the exit code. `text` takes the place of its plain output. */
  report(outcome: Outcome, text?: string): Promise<number>;
}

/** What `call`, `read` and `prompt` share. */
export async function readSending({
  select: path,
  json,
  timeout,
}: {
  select?: string;
  json?: boolean;
  timeout?: string;
}): Promise<Sending> {
  if (json && path !== undefined) throw new UsageError('Give --select or --json. What --select prints is JSON.');
  if (path !== undefined) await readFlag('--select', () => compilePath(path));
  const timeoutMs = wholeNumber('--timeout', timeout, LONGEST_TIMEOUT_MS);
  if (timeoutMs === 0) throw new UsageError('--timeout takes milliseconds, from 1 up.');
  const report: Sending['report'] = async (outcome, given) => {
    const hasFailed = outcome.status !== 'completed';
    const output = { ...outputOf(outcome.result), resultText: outcome.resultText };
    const text = given ?? outputText(output);
    if (json) await print(wholeResult(outcome));
    else if (path !== undefined && !hasFailed) await print(selectText(output, path, locateInVm));
    // What went wrong is not the value that was asked for.
    else if (text) await (path === undefined ? print(text) : printNote(text));
    if (outcome.warning) printNote(outcome.warning);
    if (hasFailed) printNote([statusLabel(outcome), outcome.error?.message].filter(Boolean).join(': '));
    return hasFailed ? 1 : 0;
  };
  return { timeoutMs, report };
}
