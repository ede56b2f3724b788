import type { JsonObject } from '../../../util/json/json.js';
import { namedSecrets, outputSecrets, type SecretsHost, unnamedSecrets } from '../../secrets/find-secrets.js';
import { markedSecrets } from '../../secrets/marked-inputs.js';
import type { Tool } from '../../types.js';
import { hasPlaceholder } from '../like/placeholders.js';
import { mapLeaves } from '../propose/leaves.js';
import { hasReference, splitReferences } from '../references.js';
import { callsOf } from '../steps.js';
import type { Test } from '../types.js';
import { variablesOf } from '../variables.js';

/** What tells a test's secrets, beyond their names and shapes. */
export interface SecretHints {
  /** The definitions of the tools that it calls. */
  tools?: Tool[];
  /** Values that are known to be secrets. */
  secrets?: string[];
}

/** The values of a call that its tool's schema or their names mark as secret. */
export function inputSecrets(input: JsonObject, answers: JsonObject[], tool: Partial<Tool> | undefined): string[] {
  return [...markedSecrets(input, tool?.inputSchema), ...namedSecrets([input, answers])];
}

/** Stands for a reference while secrets are looked for. No secret holds it. */
const GAP = ' \0 ';

/** A part of a test with its literal text as a server would see it. */
const literalOf = <T>(written: T): T =>
  mapLeaves(written, ({ value }) => {
    if (typeof value !== 'string') return value;
    const parts = splitReferences(value);
    return hasReference(value) ? parts.filter((_part, index) => index % 2 === 0).join(GAP) : parts[0];
  }) as T;

/** Every secret that a test holds. `others` are the texts that are saved with it, such as its name. */
export async function secretsOfTest(
  test: Test,
  others: string[],
  { tools = [], secrets = [] }: SecretHints,
  host: SecretsHost | undefined,
): Promise<string[]> {
  const calls = callsOf(test);
  const given = calls.map(({ tool, input = {}, answers = [] }) => literalOf({ tool, input, answers }));
  const expected = calls.map(({ expect }) => literalOf({ ...expect, schema: undefined }));
  const names = variablesOf(test);
  const values = names.length ? await host?.variables() : undefined;
  const found = [
    ...names.flatMap((name) => values?.[name] ?? []),
    ...given.flatMap(({ tool, input, answers }) =>
      [undefined, ...tools.filter(({ name }) => name === tool)].flatMap((it) => inputSecrets(input, answers, it)),
    ),
    ...(await outputSecrets(expected, host)).filter((secret) => !hasPlaceholder(secret)),
    ...(await unnamedSecrets([given, calls.map(({ expect }) => expect?.schema), test.roots, others], host)),
  ];
  return [...secrets, ...found.filter((secret) => !secret.includes(GAP))];
}
