import { compactJson } from '../../util/json/text.js';
import { PRODUCT } from '../product.js';

/** Control and invisible characters, which are unsafe to paste into a terminal. */
const UNSEEN = /[\p{Cc}\p{Cf}\u2028\u2029]/gu;

/** One word for a POSIX shell. */
const quote = (word: string): string => (/^[\w@+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

const asEscapes = (char: string): string =>
  char.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * The `call` line that repeats a call.
 * @param input The arguments, as JSON text.
 * @param serverWords SERVER, as the command line takes it.
 */
export function callCommand(toolName: string, input: string, serverWords: string[]): string {
  if (/^(-|https?:\/\/)/i.test(toolName) || [toolName, ...serverWords].join('').search(UNSEEN) !== -1) {
    throw new Error('The name of this tool or its server cannot be given safely on a command line.');
  }
  const json = compactJson(input).replace(UNSEEN, asEscapes);
  const words = ['call', toolName, ...(json && json !== '{}' ? ['--input', json] : []), ...serverWords];
  return ['npx', '--no-install', PRODUCT.name, ...words].map(quote).join(' ');
}
