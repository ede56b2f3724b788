import { type RunOptions, runTest } from '../../model/saved-tests/runner.js';
import type { IntendedCall } from '../../model/policy/permission.js';
import { callsIn, foreseenInput, planTest } from '../../model/saved-tests/plan.js';
import type { Test, TestRun } from '../../model/saved-tests/types.js';
import type { Core } from '../core.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import type { SavedTests } from './saved-tests.js';
import { TestServers } from './test-servers.js';

const loaderOf =
  ({ library }: SavedTests) =>
  async (id: string): Promise<Test> =>
    (await library.get(id)).test;

/** The calls of a test, nested tests and cleanup included, each with the page's server for it. */
export async function callsOfTest(
  core: Core,
  tests: SavedTests,
  id: string,
): Promise<{ server: Server; call: IntendedCall }[]> {
  const loadTest = loaderOf(tests);
  const planned = callsIn(await planTest({ id, test: await loadTest(id) }, loadTest));
  return planned.map(({ step, frame }) => {
    const toolNames = planned.filter((other) => other.frame.server === frame.server).map(({ step }) => step.tool);
    const server = serversOf(core).requireRoute(frame.server, toolNames);
    return { server, call: { server: server.destination, tool: step.tool, input: foreseenInput(step) } };
  });
}

/** Runs a saved test on the page's servers, and stores the run. */
export async function runSavedTest(
  core: Core,
  tests: SavedTests,
  id: string,
  options: RunOptions & { signal: AbortSignal },
): Promise<TestRun> {
  const loadTest = loaderOf(tests);
  const test = await loadTest(id);
  // A server that has the panel's roots may never ask again.
  const needsOwn = ({ isRestartable, target }: Server): boolean =>
    isRestartable || (Boolean(test.roots) && !target.transport);
  const servers = new TestServers(core, needsOwn, options.signal);
  const host = { ...servers.host, loadTest };
  try {
    const run = await runTest({ id, test }, host, options);
    await tests.library.addRun(id, run);
    await tests.refresh();
    return run;
  } finally {
    await servers.close();
  }
}
