import { type RunOptions, runTest, type TestHost } from '../../model/saved-tests/runner.js';
import { callsIn, planTest } from '../../model/saved-tests/plan.js';
import type { Test, TestRun } from '../../model/saved-tests/types.js';
import type { Core } from '../core.js';
import type { Server } from '../servers/server.js';
import { serversOf } from '../servers/servers.js';
import { runInWorker } from '../worker/run-in-worker.js';
import type { SavedTests } from './saved-tests.js';
import { TestServers } from './test-servers.js';

const loaderOf =
  ({ library }: SavedTests) =>
  async (id: string): Promise<Test> =>
    (await library.get(id)).test;

/** The tools that a test calls, nested tests and cleanup included, each with the page's server for it. */
export async function toolsOfTest(
  core: Core,
  tests: SavedTests,
  id: string,
): Promise<{ toolName: string; server?: Server }[]> {
  const loadTest = loaderOf(tests);
  return callsIn(await planTest({ id, test: await loadTest(id) }, loadTest)).map(({ step, frame }) => ({
    toolName: step.tool,
    server: serversOf(core).forCall({ server: frame.server ?? '', toolName: step.tool }),
  }));
}

/** Runs a saved test on the page's servers, and stores the run. */
export async function runSavedTest(
  core: Core,
  tests: SavedTests,
  id: string,
  options: RunOptions & { signal: AbortSignal; untilCancelled<T>(work: Promise<T>): Promise<T> },
): Promise<TestRun> {
  const loadTest = loaderOf(tests);
  const test = await loadTest(id);
  const servers = new TestServers(core, Boolean(test.roots), options.signal);
  const host: TestHost = {
    openServer: (...server) => options.untilCancelled(servers.open(...server)),
    loadTest,
    stoppable: runInWorker,
    projectUri: tests.library.projectUri,
    variables: tests.library.secrets?.variables,
  };
  try {
    const run = await runTest({ id, test }, host, options);
    await tests.library.addRun(id, run);
    await tests.refresh();
    return run;
  } finally {
    await servers.close();
  }
}
