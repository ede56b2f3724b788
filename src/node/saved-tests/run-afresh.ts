import { type RunOptions, runTest, type TestHost } from '../../model/saved-tests/runner.js';
import type { Test, TestRun } from '../../model/saved-tests/types.js';
import type { TestLibrary } from '../../project/tests/test-library.js';
import type { ServerConfig } from '../servers/server-config.js';
import { locate } from '../../util/json/locate.js';
import { testInVm } from './match-in-vm.js';
import { RunServers } from './run-servers.js';

export interface TestProject {
  library: TestLibrary;
  /** The only servers that a test can reach. */
  servers: ServerConfig[];
}

/** Runs a test on new connections, so that a stdio server runs its code as it is now. It settles once they are closed. */
export async function runAfresh(
  root: { id?: string; test: Test },
  { library, servers }: TestProject,
  options: RunOptions & { signal: AbortSignal },
): Promise<TestRun> {
  const connections = new RunServers(servers, options.signal);
  const host: TestHost = {
    openServer: (...server) => connections.open(...server),
    loadTest: async (id) => (await library.get(id)).test,
    stoppable: { testPatterns: testInVm, locate: async (_task, ...args) => locate(...args) },
    projectUri: library.projectUri,
  };
  try {
    return await runTest(root, host, options);
  } finally {
    await connections.close();
  }
}
