import { resolve } from 'node:path';
import { isObject, jsonInText } from '../../util/json/json.js';
import { PRODUCT } from '../../model/product.js';
import { readText } from '../node-files.js';
import type { StdioConfig } from '../servers/server-config.js';

/** The package or its binary, as `npx` or a shell takes it. */
const OUR_NAME = String.raw`${PRODUCT.name}(@[^\s/\\]*|\.cmd|\.exe|\.ps1|-[\d.]+\.tgz)?`;
const BINARY = new RegExp(String.raw`(^|[/\\])${OUR_NAME}$`);
const AGENT_IN_SCRIPT = new RegExp(String.raw`(^|[\s/\\])${OUR_NAME}\s+agent(\s|$)`);
const ENTRY_FILE = /(^|[/\\])dist[/\\]node[/\\]cli\.js$/;

export interface OwnCommand {
  name: 'agent' | 'tap';
  /** The words after the command's name. */
  args: string[];
}

async function isOurProgram(word: string, cwd: string): Promise<boolean> {
  if (BINARY.test(word)) return true;
  if (!ENTRY_FILE.test(word)) return false;
  const manifest = jsonInText((await readText(resolve(cwd, word, '../../../package.json'))) ?? '');
  return isObject(manifest) && manifest.name === PRODUCT.name;
}

/** Recognises a config entry that runs this package, by `npx`, its binary or its entry file. */
export async function ownCommand({ command, args, cwd = '.' }: StdioConfig): Promise<OwnCommand | undefined> {
  const words = [command, ...args];
  for (const [index, word] of words.entries()) {
    if (AGENT_IN_SCRIPT.test(word)) return { name: 'agent', args: [] };
    // `npm exec` puts "--" before the arguments.
    const [name, ...rest] = words.slice(index + (words[index + 1] === '--' ? 2 : 1));
    if ((name === 'agent' || name === 'tap') && (await isOurProgram(word, cwd))) return { name, args: rest };
  }
  return undefined;
}
