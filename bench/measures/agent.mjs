import { connectAsConfigured, fixPagination, flagPagination, readmeProject } from '../../test/support/agent-fix.mjs';
import { askAgent, connectAgent } from '../../test/support/cli.mjs';
import { atMost, count, median, ms, NOISY, repeat } from '../support/figures.mjs';
import { lookupProject, plainClient } from '../support/lookup-project.mjs';

/** The turns are scripted, so one run gives the figure. */
async function characters(scope) {
  const project = readmeProject();
  await flagPagination(project);
  const agent = await connectAsConfigured(scope, project.root);
  await fixPagination(agent, project);
  return atMost("Characters of the agent's tool output, per fix", agent.characters, 12_000, count);
}

async function timeOfSecond(call) {
  await call(1);
  const start = performance.now();
  await call(2);
  return performance.now() - start;
}

async function secondCall(scope) {
  const project = lookupProject({});
  const plain = await plainClient(project);
  const own = await timeOfSecond(plain.call).finally(plain.close);
  const agent = await connectAgent(scope, project.root);
  return (await timeOfSecond((id) => askAgent(agent, 'call_tool', { tool: 'look_up', input: { id } }))) - own;
}

export async function measure({ scope, runs }) {
  const extra = await repeat(runs * NOISY, () => scope.within(secondCall));
  return [
    await characters(scope),
    atMost("The agent's second `call_tool`, beyond a plain client's", median(extra), 20, ms),
  ];
}
