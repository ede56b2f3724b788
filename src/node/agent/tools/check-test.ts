import { messageOf } from '../../../util/errors.js';
import { type IntendedCall, maySend } from '../../../model/policy/permission.js';
import { NO_POLICY } from '../../../model/policy/policy.js';
import { foreseenInput } from '../../../model/saved-tests/plan.js';
import type { CallStep, Test } from '../../../model/saved-tests/types.js';
import type { Tool } from '../../../model/types.js';
import { FreshServers } from '../../servers/fresh-servers.js';
import type { AgentProject } from '../agent-project.js';

export interface CheckedTest {
  /** It names its server if only that server's policy lets it run. */
  test: Test;
  /** Their schemas may mark an input as secret. */
  tools: Tool[];
  notes: string[];
}

type CallsByServer = Map<string | undefined, (IntendedCall & { server: { tools: Tool[] } })[]>;

/** A test's calls by server. A nested test that is missing is checked when it is saved, and a cycle only once. */
async function stepsByServer(root: Test, { library }: AgentProject): Promise<Map<string | undefined, CallStep[]>> {
  const saved = await library.ids();
  const found = new Map<string | undefined, CallStep[]>();
  const seen = new Set<string>();
  const visit = async (test: Test, server = test.server): Promise<void> => {
    for (const step of [...test.steps, ...(test.cleanup ?? [])]) {
      if ('tool' in step) found.set(server, [...(found.get(server) ?? []), step]);
      else if ('run_test' in step && saved.includes(step.run_test) && !seen.has(`${step.run_test}/${server}`)) {
        seen.add(`${step.run_test}/${server}`);
        const nested = (await library.get(step.run_test)).test;
        await visit(nested, nested.server ?? server);
      }
    }
  };
  await visit(root);
  return found;
}

async function intendedCalls(test: Test, project: AgentProject, signal: AbortSignal): Promise<CallsByServer> {
  const calls: CallsByServer = new Map();
  await FreshServers.use(project.servers, { signal }, async (fresh) => {
    for (const [name, steps] of await stepsByServer(test, project)) {
      const { server } = await fresh.choose({ name, isStored: true, toolNames: steps.map(({ tool }) => tool) });
      calls.set(
        name,
        steps.map((step) => ({ server, tool: step.tool, input: foreseenInput(step) })),
      );
    }
  });
  return calls;
}

/** Throws unless the agent could run the test itself: the `test` command will run it without asking. */
export async function checkTest(test: Test, project: AgentProject, signal: AbortSignal): Promise<CheckedTest> {
  const { guard } = project;
  let calls: CallsByServer;
  try {
    calls = await intendedCalls(test, project, signal);
  } catch (cause) {
    signal.throwIfAborted();
    const reason = messageOf(cause);
    if (guard) throw new Error(`The test was not saved, since its tools cannot be checked. ${reason}`, { cause });
    const note = `No schema was read, so only names and shapes told which inputs are secret. ${reason}`;
    return { test, tools: [], notes: project.servers.length ? [note] : [] };
  }
  await guard?.([...calls.values()].flat(), 'the test was not saved');
  const own = calls.get(test.server) ?? [];
  const lifted = guard && test.server === undefined && own.find((call) => !maySend(NO_POLICY, 'agent', call));
  return {
    test: lifted ? { server: lifted.server.name, ...test } : test,
    tools: own[0]?.server.tools ?? [],
    notes: [],
  };
}
