import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { stringifyJson } from '../../util/json/json.js';
import type { Redact } from '../servers/redact.js';
import type { StoredDefinition, Tool } from '../types.js';

/** 128 bits of SHA-256, so that a server cannot hide a change in a collision. `crypto.subtle` is missing on `http://`. */
const hashOf = (text: string): string => bytesToHex(sha256(utf8ToBytes(text)).subarray(0, 16));

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;

/** A description or a default may quote the server's configuration. Only strings change, so the text stays JSON. */
function withoutSecrets(json: string, redact: Redact): string {
  return redact(json) === json ? json : json.replace(STRING, (text) => JSON.stringify(redact(JSON.parse(text))));
}

const known = new WeakMap<Tool, StoredDefinition>();

export function definitionOf(tool: Tool, redact: Redact): StoredDefinition {
  let definition = known.get(tool);
  if (!definition) {
    const text = withoutSecrets(stringifyJson(tool), redact);
    known.set(tool, (definition = { hash: hashOf(text), text }));
  }
  return definition;
}

/** A tool list's own entry, which holds its tools' hashes, followed by an entry for each tool. */
export function toolListOf(
  tools: readonly Tool[],
  redact: Redact,
): [list: StoredDefinition, ...tools: StoredDefinition[]] {
  const definitions = tools.map((tool) => definitionOf(tool, redact));
  const members = definitions.map(({ hash }) => hash);
  return [{ hash: hashOf(JSON.stringify(members)), members }, ...definitions];
}
