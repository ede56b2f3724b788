import type { JsonObject } from '../../util/json/json.js';
import { ANY } from '../saved-tests/like/placeholders.js';
import { mapLeaves } from '../saved-tests/propose/leaves.js';
import { inputSecrets } from '../saved-tests/secrets/test-secrets.js';
import { replaceSpans } from '../secrets/find-escaped.js';
import { type SecretsHost, unnamedSecrets } from '../secrets/find-secrets.js';
import { SecretSet } from '../secrets/secret-set.js';
import type { IntendedCall } from './permission.js';
import type { PolicyEntry } from './policy.js';

/** The entry with `<any>` for each secret of its input, since the policy is meant for git. */
export async function safeEntry(entry: PolicyEntry, call: IntendedCall, host?: SecretsHost): Promise<PolicyEntry> {
  if (entry.key === 'scratch' || !entry.input) return entry;
  const tool = call.server.tools.find(({ name }) => name === call.tool);
  const secrets = new SecretSet([...inputSecrets(entry.input, [], tool), ...(await unnamedSecrets(entry.input, host))]);
  const input = mapLeaves(entry.input, ({ value }) => {
    if (typeof value === 'string') return replaceSpans(value, secrets.spansIn(value), () => ANY);
    return secrets.isNumber(value) ? ANY : value;
  });
  return { ...entry, input: input as JsonObject };
}
