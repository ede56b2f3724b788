import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs, type ParseArgsConfig } from 'node:util';
import { messageOf } from '../util/errors.js';
import { didYouMean } from '../util/text/nearest.js';
import { NodeFiles } from './node-files.js';

/** The command line is wrong. The process exits with 2. */
export class UsageError extends Error {
  override name = 'UsageError';
}

type Options = NonNullable<ParseArgsConfig['options']>;

export interface CommandLine<T extends Options> {
  values: ReturnType<typeof parseArgs<{ options: T }>>['values'];
  /** The words before `--`. */
  positionals: string[];
  /** The words after `--`, untouched; undefined when there is no `--`. */
  command?: string[];
}

export function parseCommandLine<T extends Options>(args: string[], options: T): CommandLine<T> {
  const split = args.indexOf('--');
  try {
    const own = split === -1 ? args : args.slice(0, split);
    const { values, positionals } = parseArgs({ args: own, options, allowPositionals: true });
    return { values, positionals, command: split === -1 ? undefined : args.slice(split + 1) } as CommandLine<T>;
  } catch (cause) {
    const message = messageOf(cause).replace(/\. To specify a positional.*/s, '.');
    const [, unknown] = /^Unknown option '(.*)'/.exec(message) ?? [];
    const flags = Object.keys(options).map((name) => `--${name}`);
    throw new UsageError(message + (unknown ? didYouMean(unknown, flags) : ''), { cause });
  }
}

export function wholeNumber(flag: string, text: string | undefined, max = Number.MAX_SAFE_INTEGER): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  const range = max === Number.MAX_SAFE_INTEGER ? '' : ` up to ${max}`;
  throw new UsageError(`${flag} takes a whole number${range}, not "${text}".`);
}

export const ROOT_OPTION = { root: { type: 'string' } } as const;

/** The project folder: `--root`, else `MCP_INSPECTOR_PROJECT_ROOT`, else the working directory. */
export function projectFiles(root: string | undefined): NodeFiles {
  const folder = resolve(root ?? (process.env.MCP_INSPECTOR_PROJECT_ROOT || '.'));
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`The project root ${folder} is not a folder.`);
  }
  return new NodeFiles(realpathSync.native(folder));
}
