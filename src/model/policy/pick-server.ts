import { type Destination, onlyReads } from './permission.js';
import type { Policy } from './policy.js';

export interface Wanted {
  name?: string;
  /** The calls come from a record or a test, whose server may have been renamed since. */
  isStored?: boolean;
  /** The tools that it must have. */
  toolNames: string[];
  /** None of them will be called. */
  onlyLooks?: boolean;
}

/** The servers to pick from, and what is known of the others. */
export interface Pool<S> {
  servers: S[];
  destinationOf(server: S): Destination;
  /** The command line names this one. */
  chosen?: S;
  /** A config or a server has failed to load. */
  hasFailed: boolean;
  /** A server has not listed its tools. */
  hasIdle?: boolean;
}

/** Without a server, `having` lists those that have the tools and are not ruled out for writing. */
export type Picked<S> =
  | { server: S; refusal?: never }
  | { server?: never; refusal: 'absent' | 'writes' | 'unsure' | 'several'; having: S[]; writing: string[] };

/** The one rule for which server gets a call, in the panel, under watching, for the agent and on the command line. */
export function pickServer<S>(wanted: Wanted, pool: Pool<S>, policy: Policy): Picked<S> {
  const { name, toolNames, isStored, onlyLooks } = wanted;
  const { servers, destinationOf, hasFailed } = pool;
  const isOnly = servers.length === 1 && !hasFailed && !pool.hasIdle;
  const own = servers.find((server) => (name ? destinationOf(server).name === name : isOnly)) ?? pool.chosen;
  if (own) return { server: own };

  const has = (server: S, tool: string): boolean => destinationOf(server).tools.some((it) => it.name === tool);
  const writesOf = (server: S): string[] =>
    [...new Set(toolNames)].filter((tool) => !onlyReads(policy, { server: destinationOf(server), tool }));
  const listing = servers.filter((server) => toolNames.every((tool) => has(server, tool)));
  const having = listing.filter((server) => !name || !writesOf(server).length);
  const [server, other] = having;
  if (!server) {
    const [first] = listing;
    return { refusal: first ? 'writes' : 'absent', having: listing, writing: first ? writesOf(first) : [] };
  }
  const writing = writesOf(server);
  const isUnsure = !onlyLooks && (writing.length ? hasFailed || pool.hasIdle : hasFailed && isStored);
  if (other && !(name && isUnsure)) return { refusal: 'several', having, writing };
  return isUnsure ? { refusal: 'unsure', having, writing } : { server };
}

/** Says that a record or a test goes to another server than the one that it names. */
export const standInNote = (unknown: string, used: string): string =>
  `There is no server "${unknown}", so "${used}", which has the tool, stands in for it.`;

export const noStandIn = (unknown: string, other: string, writing: string[]): string =>
  `There is no server "${unknown}". "${other}" does not stand in for it, since ${writing.join(' and ')} may write.`;
