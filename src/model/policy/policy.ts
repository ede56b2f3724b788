import { messageOf } from '../../util/errors.js';
import { aName, anArray, anObject, Fields, type Kind } from '../../util/json/fields.js';
import type { JsonObject } from '../../util/json/json.js';
import { rewriteValue } from '../../util/json/rewrite.js';
import { parseJsonFile, refuseRepeatedKeys } from '../../util/json/syntax.js';
import { POLICY_PATH } from '../product.js';
import { checkVersion, StrictFields } from '../saved-tests/strict-fields.js';

const VERSION = 1;

/** Some calls of one tool. `input` is a `like` template; left out, it is any input. */
export interface CallRule {
  server: string;
  tool: string;
  input?: JsonObject;
}

export interface ScratchServer {
  /** A path in the project, which is copied to the run folder before each start. */
  fixture?: string;
}

/** What the user says about calls and servers, beyond their hints. */
export interface Policy {
  readOnly: CallRule[];
  allow: CallRule[];
  scratch: Map<string, ScratchServer>;
  /** Why the file cannot be used. The lists are then empty. */
  fault?: string;
}

/** One addition to the policy. */
export type PolicyEntry = ({ key: 'readOnly' | 'allow' } & CallRule) | { key: 'scratch'; server: string };

export const NO_POLICY: Policy = { readOnly: [], allow: [], scratch: new Map() };

export const aProjectPath: Kind<string> = {
  expected: 'a path inside the project, such as "fixtures/memory"',
  read(value) {
    const path = aName.read(value);
    const segments = path?.split(/[/\\]/).filter((segment) => segment && segment !== '.') ?? [];
    return segments.length && !segments.includes('..') && !/^([/\\]|\w:)/.test(path ?? '') ? path : undefined;
  },
};

function readRules(file: Fields, key: string): CallRule[] {
  return (file.optional(key, anArray) ?? []).map((value, index) => {
    const rule = new StrictFields(value, `${key}[${index}]`, ['server', 'tool', 'input']);
    return {
      server: rule.required('server', aName),
      tool: rule.required('tool', aName),
      input: rule.optional('input', anObject),
    };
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

export function faultyPolicy(error: unknown): Policy {
  return { ...NO_POLICY, fault: `${POLICY_PATH} allows nothing until it is mended: ${messageOf(error)}.` };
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
