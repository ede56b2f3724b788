import type { IntendedCall } from '../../model/policy/permission.js';
import { callsIn, foreseenInput, planTest } from '../../model/saved-tests/plan.js';
import type { Connect } from '../../model/saved-tests/session.js';
import type { Test } from '../../model/saved-tests/types.js';
import type { Core } from '../core.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import type { SavedTests } from './saved-tests.js';
import { TestServers } from './test-servers.js';
import { toolNamesOf } from '../../model/saved-tests/steps.js';

const loaderOf =
  (tests: SavedTests) =>
  async (id: string): Promise<Test> =>
    (await tests.get(id)).test;

/** The calls of a test, nested tests and cleanup included, each with the page's server for it. */
export async function callsOfTest(
  core: Core,
  tests: SavedTests,
  id: string,
): Promise<{ server: Server; call: IntendedCall }[]> {
  const loadTest = loaderOf(tests);
  const planned = callsIn(await planTest({ id, test: await loadTest(id) }, loadTest));
  return planned.map(({ step, frame }) => {
    const toolNames = toolNamesOf(
      planned.filter((other) => other.frame.server === frame.server).map(({ step }) => step),
    );
    const server = serversOf(core).requireRoute(frame.server, toolNames);
    const destination = step.read ? { ...server.destination, tools: [step.read] } : server.destination;
    return { server, call: { server: destination, tool: step.tool, input: foreseenInput(step) } };
  });
}

/** How saved tests reach the page's servers. */
export const connectOf =
  (core: Core, tests: SavedTests, signal: AbortSignal): Connect =>
  ({ fixture, roots }) => {
    // A server that has the panel's roots may never ask again.
    const needsOwn = ({ isRestartable, target }: Server): boolean =>
      isRestartable || (Boolean(roots) && !target.transport);
    const servers = new TestServers(core, needsOwn, signal, { fixture });
    return { host: { ...servers.host, loadTest: loaderOf(tests) }, close: () => servers.close() };
  };
