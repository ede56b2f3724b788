import { stringifyJson } from '../../util/json/json.js';
import { fittingEntries, type IntendedCall, maySend, scratchNote } from '../../model/policy/permission.js';
import type { Policy, PolicyEntry } from '../../model/policy/policy.js';
import { withEntry } from '../../model/policy/policy-file.js';
import { safeEntry } from '../../model/policy/safe-entry.js';
import { POLICY_PATH } from '../../model/product.js';
import type { SecretsHost } from '../../model/secrets/find-secrets.js';
import { projectPolicy } from '../policy/project-policy.js';

/** Sees the calls that are about to be made, and throws to refuse. `outcome` says what did not happen. */
export type Guard = (calls: IntendedCall[], outcome?: string) => Promise<void>;

export const REFUSAL_HINT = "A call that may be destructive is refused, unless the user's policy allows it.";

/** A refusal should not cost the agent a large input again. */
const LONGEST_ENTRY = 500;
const MOST_TOOLS = 5;

function conditionOf(entry: PolicyEntry): string {
  if (entry.key === 'scratch') return `If a new process of "${entry.server}" touches no real data`;
  if (entry.key === 'allow') return `To let you send it with ${entry.input ? 'this' : 'any'} input`;
  return entry.input ? 'If it only reads with this input' : 'If it always only reads';
}

async function explain(policy: Policy, call: IntendedCall, host: SecretsHost): Promise<string> {
  const { server, tool } = call;
  const cause = server.tools.some(({ name }) => name === tool)
    ? 'by its hints, or for lack of them'
    : 'since the server does not list it';
  const safe = await Promise.all(fittingEntries(policy, 'agent', call).map((entry) => safeEntry(entry, call, host)));
  const entries = safe
    .map((entry) => `  ${conditionOf(entry)}: ${stringifyJson(withEntry({}, entry))}`)
    .filter(({ length }) => length <= LONGEST_ENTRY);
  const note = scratchNote(policy, server) ?? [];
  return [`"${tool}" on "${server.name}" may be destructive, ${cause}.`, entries, note].flat().join('\n');
}

/** Holds the agent to the hints, and to the project's policy as it is at each call. */
export const guardOf =
  (root: string, host: SecretsHost): Guard =>
  async (calls, outcome = 'nothing was called') => {
    const policy = projectPolicy(root);
    const refused = calls.filter((call) => !maySend(policy, 'agent', call));
    if (!refused.length) return;
    const causes = [...new Set(await Promise.all(refused.map((call) => explain(policy, call, host))))];
    const advice =
      `Ask the user to add the entry that is true to ${POLICY_PATH}; a flag in the panel offers buttons for that. ` +
      'Never edit that file yourself. They can also start agent with --allow-destructive.';
    const rest = causes.length > MOST_TOOLS ? `${causes.length - MOST_TOOLS} more calls are refused too.` : [];
    throw new Error(
      [`Refused, and ${outcome}.`, causes.slice(0, MOST_TOOLS), rest, policy.fault ?? [], advice].flat().join('\n'),
    );
  };
