import { callsOf } from '../../model/saved-tests/secrets/test-secrets.js';
import type { Test } from '../../model/saved-tests/types.js';
import type { Tool } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { FreshServers } from '../servers/fresh-servers.js';
import type { AgentProject } from './agent-project.js';

/** The definitions of the tools that a test calls, whose schemas may mark an input as secret. */
export async function toolsOfTest(
  test: Test,
  { servers }: AgentProject,
  signal: AbortSignal,
): Promise<{ tools: Tool[]; note?: string }> {
  const calls = callsOf(test);
  if (!servers.length || calls.every(({ input = {} }) => !Object.keys(input).length)) return { tools: [] };
  const wanted = { name: test.server, toolNames: calls.map(({ tool }) => tool) };
  return FreshServers.use(servers, { signal }, async (fresh) => ({
    tools: (await fresh.choose(wanted)).server.tools,
  })).catch((error: unknown) => {
    signal.throwIfAborted();
    return {
      tools: [],
      note: `No schema was read, so only names and shapes told which inputs are secret. ${messageOf(error)}`,
    };
  });
}
