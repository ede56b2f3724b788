import { type Destination, onlyReads } from './permission.js';
import type { Policy } from './policy.js';

/** Says that a record or a test goes to another server than the one that it names. */
export const standInNote = (unknown: string, used: string): string =>
  `There is no server "${unknown}", so "${used}", which has the tool, stands in for it.`;

/** Why `server` may not take the calls that were meant for the unknown `name`; undefined if it may. */
export function standInObstacle(
  policy: Policy,
  name: string,
  server: Destination,
  toolNames: string[],
): string | undefined {
  const writing = [...new Set(toolNames)].filter((tool) => !onlyReads(policy, { server, tool }));
  if (!writing.length) return undefined;
  return `There is no server "${name}". "${server.name}" does not stand in for it, since ${writing.join(' and ')} may write.`;
}
