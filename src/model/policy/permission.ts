import { isObject, type JsonObject } from '../../util/json/json.js';
import { isReadOnly, mayBeDestructive } from '../definitions/hints.js';

import { ANY, escapePlaceholders } from '../saved-tests/like/placeholders.js';
import type { ServerDescription } from '../servers/server-description.js';
import type { Tool, ToolAnnotations } from '../types.js';
import type { CallRule, Policy, PolicyEntry, ReadRule } from './policy.js';

/**
 * Who sends a call. A `person` may send anything, so for them the question is whether it may go unconfirmed.
 * `automatic` is whatever repeats or invents calls, such as watching.
 */
export type Sender = 'person' | 'agent' | 'automatic';

/** Stands for a value of an input that is not known yet. Only `<any>` covers it. */
export const UNKNOWN = Symbol('unknown');

export interface Destination {
  name: string;
  tools: (Pick<Tool, 'name'> & Partial<Tool>)[];
  /** The call goes to a process that we started, with the settings that its name stands for. */
  canBeScratch?: boolean;
  /** Its settings name its run folder. */
  usesRunFolder?: boolean;
  /** Two of its processes were seen to want one lock, so they share their data. */
  sharesData?: boolean;
}

/** Only a stdio server starts afresh. */
export const canBeScratch = (host: Pick<ServerDescription, 'kind' | 'takenNames'> | undefined, name: string): boolean =>
  host?.kind === 'stdio' && !host.takenNames?.includes(name);

export interface IntendedCall {
  server: Destination;
  tool: string;
  /** Left out when it is not known. Only a rule for any input covers it then. */
  input?: JsonObject;
  /** The tool's hints when the call was first made. */
  recorded?: ToolAnnotations;
}

/** The most dangerous counts: a faulty server may list a name twice, and dropping a hint makes no call harmless. */
function hintsOf({ server, tool, recorded }: IntendedCall): (ToolAnnotations | undefined)[] {
  const listed = server.tools.filter(({ name }) => name === tool).map(({ annotations }) => annotations);
  return [...(listed.length ? listed : [undefined]), ...(recorded?.destructiveHint === true ? [recorded] : [])];
}

const ruleFor = (rules: ReadRule[], { server, tool, input }: IntendedCall): CallRule | undefined =>
  rules.find(({ rule, coversInput }) => rule.server === server.name && rule.tool === tool && coversInput(input))?.rule;

/** The entry that lets the most senders send the call, if any covers it. */
export function coveringEntry(policy: Policy, call: IntendedCall): PolicyEntry | undefined {
  const [readOnly, allow] = [ruleFor(policy.readOnly, call), ruleFor(policy.allow, call)];
  const { name: server, canBeScratch } = call.server;
  if (readOnly) return { key: 'readOnly', ...readOnly };
  return canBeScratch && policy.scratch.has(server) ? { key: 'scratch', server } : allow && { key: 'allow', ...allow };
}

/** Why the server's `scratch` entry does not count, if it has one that does not. */
export const scratchNote = ({ scratch }: Policy, { name, canBeScratch }: Destination): string | undefined =>
  scratch.has(name) && !canBeScratch
    ? `Its server's "scratch" entry counts only for a stdio server that runs with the settings of its config entry.`
    : undefined;

export const onlyReads = (policy: Policy, call: IntendedCall): boolean =>
  hintsOf(call).every(isReadOnly) || Boolean(ruleFor(policy.readOnly, call));

/** The one rule for who may call what. */
export function maySend(policy: Policy, sender: Sender, call: IntendedCall): boolean {
  const key = hintsOf(call).every(isReadOnly) ? 'readOnly' : coveringEntry(policy, call)?.key;
  if (key === 'readOnly' || key === 'scratch') return true;
  if (sender === 'automatic') return false;
  return !hintsOf(call).some(mayBeDestructive) || (sender === 'agent' && key === 'allow');
}

/** Whether the server itself says that the tool writes. */
export const declaresWrites = (call: IntendedCall): boolean =>
  hintsOf(call).some((hints) => hints?.readOnlyHint === false || hints?.destructiveHint === true);

function templateOf(value: unknown): unknown {
  if (value === UNKNOWN) return ANY;
  if (typeof value === 'string') return escapePlaceholders(value);
  if (Array.isArray(value)) return value.map(templateOf);
  return isObject(value) ? Object.fromEntries(Object.entries(value).map(([k, item]) => [k, templateOf(item)])) : value;
}

/** The entries that would each let the call go, the narrowest first. None if it may go already. */
export function fittingEntries(policy: Policy, sender: Exclude<Sender, 'person'>, call: IntendedCall): PolicyEntry[] {
  if (maySend(policy, sender, call)) return [];
  const { tool } = call;
  const input = templateOf(call.input) as JsonObject | undefined;
  const server = call.server.name;
  const entries: (PolicyEntry | false | undefined)[] = [
    input && { key: 'readOnly', server, tool, input },
    !declaresWrites(call) && { key: 'readOnly', server, tool },
    sender === 'agent' && input && { key: 'allow', server, tool, input },
    sender === 'agent' && { key: 'allow', server, tool },
    call.server.canBeScratch && !call.server.sharesData && { key: 'scratch', server },
  ];
  return entries.flatMap((entry) => entry || []);
}
