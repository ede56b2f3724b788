import { aName, anArray, anObject, Fields } from '../../util/json/fields.js';
import type { JsonObject } from '../../util/json/json.js';
import { rewriteValue } from '../../util/json/rewrite.js';
import { parseJsonFile, refuseRepeatedKeys } from '../../util/json/syntax.js';
import { fits } from '../saved-tests/like/fit.js';
import { checkVersion, StrictFields } from '../saved-tests/strict-fields.js';
import { aProjectPath, faultyPolicy, NO_POLICY, type Policy, type PolicyEntry, type ReadRule } from './policy.js';

export { safeEntry } from './safe-entry.js';

const VERSION = 1;

function readRules(file: Fields, key: string): ReadRule[] {
  return (file.optional(key, anArray) ?? []).map((value, index) => {
    const fields = new StrictFields(value, `${key}[${index}]`, ['server', 'tool', 'input']);
    const rule = {
      server: fields.required('server', aName),
      tool: fields.required('tool', aName),
      input: fields.optional('input', anObject),
    };
    return { rule, coversInput: (input) => !rule.input || fits(rule.input, input) };
  });
}

function parsePolicy(text: string): Policy {
  const value = parseJsonFile(text);
  refuseRepeatedKeys(text);
  checkVersion(new Fields(value, ''), VERSION);
  const file = new StrictFields(value, '', ['$schema', 'version', 'readOnly', 'allow', 'scratch']);
  const scratch = Object.entries(file.optional('scratch', anObject) ?? {}).map(([name, entry]) => {
    const fixture = new StrictFields(entry, `scratch.${name}`, ['fixture']).optional('fixture', aProjectPath);
    return [name, { fixture }] as const;
  });
  return { readOnly: readRules(file, 'readOnly'), allow: readRules(file, 'allow'), scratch: new Map(scratch) };
}

/** Never throws: a fault is in the result. No text means no file. */
export function readPolicy(text: string | null | undefined): Policy {
  try {
    return text?.trim() ? parsePolicy(text) : NO_POLICY;
  } catch (error) {
    return faultyPolicy(error);
  }
}

/** The file's content with the entry in it. */
export function withEntry(file: JsonObject, { key, ...rule }: PolicyEntry): JsonObject {
  if (key === 'scratch') return { ...file, scratch: { [rule.server]: {}, ...anObject.read(file.scratch) } };
  return { ...file, [key]: [...(anArray.read(file[key]) ?? []), rule] };
}

/** Adds an entry to the file's text, and keeps its comments and layout. Throws if the file is faulty. */
export function addEntry(text: string | null | undefined, entry: PolicyEntry): string {
  const { fault } = readPolicy(text);
  if (fault) throw new Error(fault);
  const source = text?.trim() ? text : `{\n  "version": ${VERSION}\n}\n`;
  return rewriteValue(source, [], withEntry(parseJsonFile(source) as JsonObject, entry));
}
