import { formatCount, oneLine } from '../../util/format.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { anObject, aString, listOf, oneOf, optional, type Rule, shape, someIcons } from '../schema/rules.js';
import { MODERN_REVISION } from '../servers/revisions.js';
import type { Tool } from '../types.js';
import { uiOf } from './app.js';
import type { Finding } from './finding.js';
import { paramHeaderFault } from './header-marks.js';
import { HINTS } from './hints.js';
import { outputRefusals, schemaFaults } from './schema-refusals.js';
import { propertiesOf, subschemas } from './subschemas.js';

const TYPING_KEYWORDS = ['type', 'enum', 'const', '$ref', 'anyOf', 'oneOf', 'allOf'];
const LONGEST_DESCRIPTION = 2048;
const EXAMPLE = 'Give a schema such as {"type":"object","properties":{"id":{"type":"string"}}}.';

type Findings = Generator<Finding>;

const error = (message: string, fix: string): Finding => ({ level: 'error', message, fix });
const warning = (message: string, fix: string): Finding => ({ level: 'warning', message, fix });
const shown = (value: unknown): string => oneLine(stringifyJson(value), 60);

const members = (rules: Record<string, Rule>): Rule[] => [
  anObject,
  ...Object.entries(rules).map(
    ([key, rule]): Rule =>
      (value, path) =>
        isObject(value) ? optional(rule)(value[key], `${path}.${key}`) : undefined,
  ),
];

/** A tool's optional fields, beside its schemas. */
const FIELDS: Record<string, Rule[]> = {
  title: [aString],
  description: [aString],
  icons: [someIcons],
  _meta: [anObject],
  annotations: members({ title: aString, ...Object.fromEntries(HINTS.map((hint) => [hint, oneOf(true, false)])) }),
  execution: members({ taskSupport: oneOf('forbidden', 'optional', 'required') }),
};

function* lintFields(tool: Tool): Findings {
  for (const [key, rules] of Object.entries(FIELDS)) {
    for (const fault of rules.flatMap((rule) => optional(rule)(tool[key as keyof Tool], key) ?? []))
      yield error(
        `${fault}. The specification forbids that, and the SDKs' clients reject the whole list.`,
        'Correct it, or leave it out.',
      );
  }
}

function* lintName(name: string): Findings {
  const fix = 'Use 1 to 64 letters, digits, "_" and "-".';
  if (!/^[\w.-]{1,128}$/.test(name))
    yield warning(
      "The specification advises against this name's characters or length, and OpenAI's and Anthropic's APIs refuse it unless the client renames it.",
      fix,
    );
  else if (!/^[\w-]{1,64}$/.test(name))
    yield warning("OpenAI's API refuses a dot or so long a name, unless the client renames it.", fix);
}

function* lintDescription({ description }: Tool): Findings {
  const text = typeof description === 'string' ? description.trim() : '';
  if (!text) yield warning('It has no description.', 'Say what it does, what it returns and when to use it.');
  if (text.length <= LONGEST_DESCRIPTION) return;
  yield warning(
    `Its description has ${formatCount(text.length)} characters, which a model reads on every turn.`,
    `Keep it under ${formatCount(LONGEST_DESCRIPTION)}, and move the rest to a resource.`,
  );
}

function* lintHints({ annotations = {} }: Tool): Findings {
  if (!isObject(annotations)) return;
  if (HINTS.every((hint) => annotations[hint] === undefined))
    yield warning('It has no hints, so clients must take it for destructive.', 'Set readOnlyHint or destructiveHint.');
  if (annotations.readOnlyHint === true && annotations.destructiveHint === true)
    yield warning('It is declared both read-only and destructive.', 'Set one of the two to false.');
}

function* lintApp(tool: Tool): Findings {
  const { resourceUri = tool._meta?.['ui/resourceUri'], visibility } = uiOf(tool);
  if (resourceUri !== undefined && !(typeof resourceUri === 'string' && resourceUri.startsWith('ui://')))
    yield error(
      `Its resourceUri is ${shown(resourceUri)}. The MCP Apps specification allows only ui://.`,
      'Serve the app under a ui:// URI.',
    );
  const fault = optional(listOf(oneOf('model', 'app')))(visibility, '_meta.ui.visibility');
  if (fault) yield error(`${fault}. The MCP Apps specification forbids that.`, 'Correct it, or leave it out.');
}

/** What the SDKs demand of the top of a schema as they list it. */
function* lintTop(schema: unknown, key: string): Findings {
  const faults = [
    shape({ type: oneOf('object') })(schema, key),
    ...Object.entries(isObject(schema) ? propertiesOf(schema) : {}).map(
      ([name, value]) => typeof value === 'boolean' && anObject(value, `${key}.properties.${name}`),
    ),
  ];
  for (const fault of faults) if (fault) yield error(`${fault}. The SDKs' clients reject the whole list.`, EXAMPLE);
}

function* lintInput(root: JsonObject): Findings {
  for (const [what, fix] of schemaFaults(root, 'inputSchema'))
    yield error(`${what}. JSON Schema forbids that, and VS Code and Anthropic's API refuse such a schema.`, fix);
  for (const [{ type, items }, path] of subschemas(root, 'inputSchema')) {
    if ([type].flat().includes('array') && !items)
      yield error(
        `${path} is an array with no "items" schema, which VS Code and OpenAI's API refuse.`,
        'Add one, also beside "prefixItems".',
      );
    if (Array.isArray(items))
      yield warning(
        `${path}.items is a list, which JSON Schema 2020-12 forbids and Anthropic's API refuses.`,
        'Give one schema for all items.',
      );
  }
  const headerFault = paramHeaderFault(root);
  if (headerFault)
    yield error(
      `${headerFault}. The specification forbids that.`,
      "Correct the mark or remove it: over HTTP, the SDK's client drops such a tool.",
    );
}

function* lintParameters(schema: JsonObject): Findings {
  const properties = propertiesOf(schema);
  for (const [name, property] of Object.entries(properties)) {
    if (isObject(property) && !TYPING_KEYWORDS.some((keyword) => keyword in property))
      yield warning(`The parameter "${name}" has no type, so a model must guess it.`, 'Give it a "type".');
    if (!/^[\w.-]{1,64}$/.test(name))
      yield warning(
        `Anthropic's API refuses the parameter name ${shown(name)}.`,
        'Use 1 to 64 letters, digits, "_", "." and "-".',
      );
  }
  const union = ['anyOf', 'oneOf', 'allOf'].find((keyword) => keyword in schema);
  const condition = ['not', 'if'].find((keyword) => keyword in schema);
  if (union)
    yield warning(
      `Anthropic's API refuses "${union}" at the top of inputSchema, and VS Code drops it.`,
      'Move it into a parameter.',
    );
  if (condition)
    yield warning(
      `VS Code drops "${condition}" at the top of inputSchema, since models' APIs refuse it.`,
      'Say it in the description.',
    );
  if (union || '$ref' in schema || !Array.isArray(schema.required)) return;
  for (const name of schema.required.filter((key) => !Object.hasOwn(properties, String(key)))) {
    yield warning(`${shown(name)} is required, but is no parameter.`, 'Add it to "properties", or do not require it.');
  }
}

function* lintOutput(schema: unknown, protocolVersion: string): Findings {
  // From this revision on, structured content need not be an object.
  if (!isObject(schema) || protocolVersion < MODERN_REVISION) yield* lintTop(schema, 'outputSchema');
  if (!isObject(schema)) return;
  for (const [what, fix] of schemaFaults(schema, 'outputSchema'))
    yield error(`${what}. JSON Schema forbids that, and the SDKs' clients can throw on it.`, fix);
  for (const [what, fix] of outputRefusals(schema)) yield error(`${what}.`, fix);
}

function* lintTool(tool: Tool, protocolVersion: string): Findings {
  const { inputSchema, outputSchema } = tool;
  yield* lintName(tool.name);
  yield* lintFields(tool);
  yield* lintDescription(tool);
  yield* lintHints(tool);
  yield* lintApp(tool);
  yield* lintTop(inputSchema, 'inputSchema');
  if (isObject(inputSchema)) yield* [...lintInput(inputSchema), ...lintParameters(inputSchema)];
  if (outputSchema !== undefined) yield* lintOutput(outputSchema, protocolVersion);
}

/** Errors are what a specification forbids or a client refuses. Warnings are what a model finds hard, or its API refuses. */
export function lintTools(tools: Tool[], protocolVersion = ''): Finding[] {
  const seen = new Set<string>();
  return tools.flatMap((tool) => {
    const findings = [...lintTool(tool, protocolVersion)];
    if (seen.has(tool.name))
      findings.unshift(
        error('Another tool has this name, and the specification asks for unique ones.', 'Give each tool its own.'),
      );
    seen.add(tool.name);
    return findings.map((finding) => ({ tool: tool.name, ...finding }));
  });
}
