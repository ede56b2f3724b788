import type { TestHost } from '../../model/saved-tests/runner.js';
import type { Connect } from '../../model/saved-tests/session.js';
import type { TestLibrary } from '../../project/tests/test-library.js';
import { FreshServers, type Hooks } from '../servers/fresh-servers.js';
import type { ServerConfig } from '../servers/server-config.js';
import { runInVm } from '../run-in-vm.js';

export interface TestProject {
  library: TestLibrary;
  /** The only servers that a test can reach. */
  servers: ServerConfig[];
}

/** @param typed A name that was given for this run, which no other server may stand in for. */
export function testHostOf(fresh: FreshServers, { library }: Pick<TestProject, 'library'>, typed?: string): TestHost {
  return {
    async openServer(name, toolNames, ask) {
      fresh.answer = ask;
      const { server, note } = await fresh.choose({ name, toolNames, isStored: typed === undefined || name !== typed });
      return { ...server, note };
    },
    loadTest: async (id) => (await library.get(id)).test,
    stoppable: runInVm,
    projectUri: library.projectUri,
    variables: library.secrets?.variables,
  };
}

/** Makes new connections, so that a stdio server runs its code as it is now. */
export const connectTo =
  (project: TestProject, hooks: Hooks, typed?: string): Connect =>
  ({ fixture }) => {
    const fresh = new FreshServers(project.servers, { ...hooks, fixture });
    return { host: testHostOf(fresh, project, typed), close: () => fresh.close() };
  };
