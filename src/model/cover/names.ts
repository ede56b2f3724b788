// What the names in a definition suggest. They only order the drafts, and keep them from harm.
import { isReadOnly } from '../definitions/hints.js';
import { wordsOfName } from '../secrets/secret-names.js';
import type { Tool } from '../types.js';
import { stringifyJson } from '../../util/json/json.js';
import { propertiesOf } from '../definitions/subschemas.js';

/** A name's words, in the singular. */
export const stemsOf = (name: string): string[] =>
  wordsOfName(name).map((word) => word.replace(/ies$/, 'y').replace(/(?<=ch|sh|x)es$|(?<![su])s$/, ''));

const having = (words: string) => {
  const wanted = new Set(words.split(' '));
  return (name: string): boolean => stemsOf(name).some((stem) => wanted.has(stem));
};

export const creates = having(
  'create add new insert write open init set start connect navigate plan make put save register',
);
export const removes = having('delete remove close clear clean reset drop purge stop kill');
export const isWait = having('time timeout delay duration wait sleep interval second ms millisecond');
export const isFolder = having('dir directory folder cwd repo repository root workspace');
export const isTarget = having('destination dest output target to new local');
export const isAddress = having('url uri href link endpoint host hostname domain');
export const isLabel = having('name title label slug');
export const isProse = having('text message content description body comment note value');

const namesPlace = having('path file filename filepath dir directory folder cwd');
const saves = having('save saved write written output');
const namesEnd = having('source src destination dest');

/** The parameter names a file or a folder. */
export const isPlace = (key: string, tool: Tool): boolean =>
  namesPlace(
    stemsOf(key)
      .filter((stem) => stem !== 'name')
      .at(-1) ?? '',
  ) ||
  /^files?To[A-Z]/.test(key) ||
  (namesEnd(key) && namesPlace(tool.name));

/** Such a parameter gets no value but those drafted for it: an empty or a cut one could mean any folder, or any host. */
export function isGuarded(key: string, tool: Tool): boolean {
  // A tool that only reads may still save its answer to a file.
  const mayWrite = !isReadOnly(tool.annotations) || saves(stringifyJson(propertiesOf(tool.inputSchema ?? {})[key]));
  return isAddress(key) || (mayWrite && isPlace(key, tool));
}

/** A network address. Drafts go to none that the user or the schema's examples did not give. */
export const isRemote = (value: unknown): boolean =>
  typeof value === 'string' && /\b(https?|wss?|s?ftp|ssh|git):\/\/|\bgit@/i.test(value);
