import { toolsCalledBy } from '../definitions/tool-changes.js';
import type { Destination } from '../policy/permission.js';
import type { SavedTest } from '../saved-tests/types.js';

/** Whether what names this server is about that one. A name that no server has goes by its tools. */
export const isAbout = (named: string | undefined, server: string, names: (string | undefined)[]): boolean =>
  !named || named === server || !names.includes(named);

/**
 * How many tests call each tool of a server. A call that expects an error covers nothing.
 * @param names Those of all the project's servers.
 */
export function testCounts(
  tests: readonly SavedTest[],
  server: Pick<Destination, 'name'>,
  names: (string | undefined)[],
): Map<string, number> {
  const counts = new Map<string, number>();
  for (const saved of tests) {
    const calls = toolsCalledBy(saved, tests).filter(
      (call) => !call.expect?.isError && isAbout(call.server, server.name, names),
    );
    for (const tool of new Set(calls.map((call) => call.tool))) counts.set(tool, (counts.get(tool) ?? 0) + 1);
  }
  return counts;
}
