import { connectAsConfigured, fixPagination, flagPagination, readmeProject } from '../../test/support/agent-fix.mjs';
import { atMost, count } from '../support/figures.mjs';

/** The turns are scripted, so one run gives the figure. */
export async function measure({ scope }) {
  const project = readmeProject();
  await flagPagination(project);
  const agent = await connectAsConfigured(scope, project.root);
  await fixPagination(agent, project);
  return [atMost("Characters of the agent's tool output, per fix", agent.characters, 12_000, count)];
}
