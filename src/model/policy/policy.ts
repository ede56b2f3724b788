import { messageOf } from '../../util/errors.js';
import { aName, type Kind } from '../../util/json/fields.js';
import type { JsonObject } from '../../util/json/json.js';
import { POLICY_PATH } from '../product.js';

/** Some calls of one tool. `input` is a `like` template; left out, it is any input. */
export interface CallRule {
  server: string;
  tool: string;
  input?: JsonObject;
}

export interface ReadRule {
  rule: CallRule;
  coversInput(input: JsonObject | undefined): boolean;
}

export interface ScratchServer {
  /** A path in the project, which is copied to the run folder before each start. */
  fixture?: string;
}

/** What the user says about calls and servers, beyond their hints. */
export interface Policy {
  readOnly: ReadRule[];
  allow: ReadRule[];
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

export function faultyPolicy(error: unknown): Policy {
  return { ...NO_POLICY, fault: `${POLICY_PATH} allows nothing until it is mended: ${messageOf(error)}.` };
}
