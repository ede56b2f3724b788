import { isObject } from '../../util/json/json.js';
import { HIDDEN } from '../servers/redact.js';
import type { Tool } from '../types.js';
import { type SecretsHost, unnamedSecrets } from './find-secrets.js';
import { marksSecret } from './marked-inputs.js';
import { isSecretName } from './secret-names.js';
import { SecretSet } from './secret-set.js';
import type { Definitions } from '../definitions/changes.js';

const SAMPLES = ['default', 'example', 'examples'];

const hideSample = (sample: unknown): unknown =>
  Array.isArray(sample) ? sample.map(hideSample) : typeof sample === 'string' && sample ? HIDDEN : sample;

/** Hides the defaults and examples of the arguments that their schema or their name marks as secret. */
function hideSamples(value: unknown, name = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => hideSamples(item, name));
  if (!isObject(value)) return value;
  const isSecret = isSecretName(name) || [value, value.anyOf, value.oneOf].flat().some(marksSecret);
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      key,
      isSecret && SAMPLES.includes(key) ? hideSample(item) : hideSamples(item, key),
    ]),
  );
}

/** Definitions without secrets, for a snapshot. It is idempotent. */
export async function hideInDefinitions(definitions: Definitions, host: SecretsHost | undefined): Promise<Definitions> {
  const { tools, ...others } = new SecretSet(await unnamedSecrets(definitions, host)).hide(definitions);
  return { tools: tools.map((tool) => hideSamples(tool) as Tool), ...others };
}
