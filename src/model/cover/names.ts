// What the names in a definition suggest. They only order the drafts, and keep them from harm.
import { isReadOnly } from '../definitions/hints.js';
import { wordsOfName } from '../secrets/secret-names.js';
import type { Tool } from '../types.js';
import { leavesOf } from '../saved-tests/propose/leaves.js';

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
const mayNamePlace = having('destination dest target output out location');
const tellsOfPlace = having('path file filename filepath dir directory folder save');

const described = new WeakMap<Tool, Map<unknown, string>>();

/** What each parameter of this name says of itself, at any depth. */
function descriptionsOf(key: string, tool: Tool): string {
  const byName = described.get(tool) ?? new Map<unknown, string>();
  if (!described.has(tool))
    for (const { steps, value } of leavesOf(tool.inputSchema ?? {})) {
      const name = steps[steps.lastIndexOf('properties') + 1];
      if (steps.at(-1) === 'description') byName.set(name, `${byName.get(name) ?? ''} ${String(value).slice(0, 300)}`);
    }
  described.set(tool, byName);
  return byName.get(key) ?? '';
}

/** A tool that only reads may still save its answer to a file. */
const mayWriteTo = (key: string, tool: Tool): boolean =>
  !isReadOnly(tool.annotations) || saves(descriptionsOf(key, tool));

/** The parameter names a file or a folder. Where the tool may write, it is enough that it could. */
export function isPlace(key: string, tool: Tool): boolean {
  const last = stemsOf(key).findLast((stem) => stem !== 'name') ?? '';
  if (namesPlace(last) || /^files?To[A-Z]/.test(key) || (namesEnd(key) && namesPlace(tool.name))) return true;
  if (!key || isProse(key) || isAddress(key) || !mayWriteTo(key, tool)) return false;
  const description = descriptionsOf(key, tool);
  return description ? tellsOfPlace(description) : mayNamePlace(key);
}

/** Such a parameter gets no value but those drafted for it: an empty or a cut one could mean any folder, or any host. */
export const isGuarded = (key: string, tool: Tool): boolean =>
  isAddress(key) || (isPlace(key, tool) && mayWriteTo(key, tool));

/** A network address. Drafts go to none that the user or the schema's examples did not give. */
export const isRemote = (value: unknown): boolean =>
  typeof value === 'string' && /\b(https?|wss?|s?ftp|ssh|git):\/\/|\bgit@/i.test(value);
