import { formatCount, oneLine } from '../../util/format.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import type { Tool } from '../types.js';
import type { Finding } from './finding.js';
import { paramHeaderFault } from './header-marks.js';
import { HINTS } from './hints.js';
import { followPointer, isPointer, subschemas } from './subschemas.js';
import { toolFaults } from './tool-faults.js';

const TYPES = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null'];
const TYPING_KEYWORDS = ['type', 'enum', 'const', '$ref', 'anyOf', 'oneOf', 'allOf'];
const LONGEST_DESCRIPTION = 2048;
/** From this revision on, structured content need not be an object. */
const ANY_OUTPUT_SINCE = '2026-07-28';

type Findings = Generator<Finding>;

const error = (message: string, fix: string): Finding => ({ level: 'error', message, fix });
const warning = (message: string, fix: string): Finding => ({ level: 'warning', message, fix });
const shown = (value: unknown): string => oneLine(stringifyJson(value), 60);

function isPattern(source: unknown): boolean {
  return ['u', ''].some((flags) => {
    try {
      return typeof source === 'string' && RegExp(source, flags);
    } catch {
      return false;
    }
  });
}

function* lintName(name: string): Findings {
  const fix = 'Use 1 to 64 letters, digits, "_" and "-".';
  if (!/^[\w.-]{1,128}$/.test(name)) yield error('Clients reject this name for its characters or its length.', fix);
  else if (!/^[\w-]{1,64}$/.test(name)) yield warning('Some model providers reject a dot or so long a name.', fix);
}

function* lintDescription({ title, description }: Tool): Findings {
  for (const [key, value] of Object.entries({ title, description })) {
    if (value !== undefined && typeof value !== 'string')
      yield error(`"${key}" is ${shown(value)}, not a string.`, 'Give a string, or leave it out.');
  }
  const text = typeof description === 'string' ? description.trim() : '';
  if (!text) yield warning('It has no description.', 'Say what it does, what it returns and when to use it.');
  if (text.length <= LONGEST_DESCRIPTION) return;
  yield warning(
    `Its description has ${formatCount(text.length)} characters, which a model reads on every turn.`,
    `Keep it under ${formatCount(LONGEST_DESCRIPTION)}, and move the rest to a resource.`,
  );
}

function* lintHints({ annotations = {} }: Tool): Findings {
  if (!isObject(annotations)) return yield error('"annotations" is not an object.', 'Give one, or leave it out.');
  const given = HINTS.filter((hint) => annotations[hint] !== undefined);
  for (const hint of given.filter((name) => typeof annotations[name] !== 'boolean')) {
    yield error(`annotations.${hint} is ${shown(annotations[hint])}.`, 'Give true or false.');
  }
  if (!given.length)
    yield warning('It has no hints, so clients must take it for destructive.', 'Set readOnlyHint or destructiveHint.');
  if (annotations.readOnlyHint === true && annotations.destructiveHint === true)
    yield warning('It is declared both read-only and destructive.', 'Set one of the two to false.');
}

function* lintSchema(root: unknown, key: 'inputSchema' | 'outputSchema'): Findings {
  for (const [schema, path] of subschemas(root, key)) {
    const { type, required, pattern, $ref } = schema;
    const types = type === undefined ? [] : [type].flat();
    if (types.some((one) => !TYPES.includes(one as string)))
      yield error(`${path}.type is ${shown(type)}, which JSON Schema lacks.`, `Use one of ${TYPES.join(', ')}.`);
    if (required !== undefined && !(Array.isArray(required) && required.every((name) => typeof name === 'string')))
      yield error(`${path}.required is ${shown(required)}.`, "List the required properties' names on their object.");
    if (schema.enum !== undefined && !(Array.isArray(schema.enum) && schema.enum.length))
      yield error(`${path}.enum is ${shown(schema.enum)}.`, 'List at least one value.');
    if (pattern !== undefined && !isPattern(pattern))
      yield error(`${path}.pattern is no JavaScript regular expression.`, 'Write it in ECMA-262 syntax.');
    if (isPointer($ref) && followPointer(root, $ref) === undefined)
      yield error(
        `${path}.$ref points to ${shown($ref)}, which is not there.`,
        'Add it, or write the schema in place.',
      );
    if (key === 'inputSchema' && types.includes('array') && !('items' in schema || 'prefixItems' in schema))
      yield error(`${path} is an array with no "items", which VS Code and OpenAI reject.`, 'Add an "items" schema.');
  }
}

function* lintParameters(schema: JsonObject): Findings {
  const properties = isObject(schema.properties) ? schema.properties : {};
  for (const [name, property] of Object.entries(properties)) {
    if (isObject(property) && !TYPING_KEYWORDS.some((keyword) => keyword in property))
      yield warning(`The parameter "${name}" has no type, so a model must guess it.`, 'Give it a "type".');
  }
  const union = ['anyOf', 'oneOf', 'allOf'].find((keyword) => keyword in schema);
  if (union)
    yield warning(`Some model providers reject "${union}" at the top of inputSchema.`, 'Move it into a parameter.');
  if (union || '$ref' in schema || !Array.isArray(schema.required)) return;
  for (const name of schema.required.filter((key) => !Object.hasOwn(properties, String(key)))) {
    yield warning(`${shown(name)} is required, but is no parameter.`, 'Add it to "properties", or do not require it.');
  }
}

function* lintTool(tool: Tool, protocolVersion: string): Findings {
  const { inputSchema, outputSchema } = tool;
  yield* lintName(tool.name);
  yield* lintDescription(tool);
  yield* lintHints(tool);
  const example = 'Give a schema such as {"type":"object","properties":{"id":{"type":"string"}}}.';
  for (const fault of toolFaults(tool)) yield error(fault, example);
  yield* lintSchema(inputSchema, 'inputSchema');
  const headerFault = paramHeaderFault(inputSchema);
  if (headerFault)
    yield error(`${headerFault}.`, 'Correct the mark or remove it: over HTTP, clients drop such a tool.');
  if (isObject(inputSchema)) yield* lintParameters(inputSchema);
  if (outputSchema === undefined) return;
  if (!isObject(outputSchema) || (outputSchema.type !== 'object' && protocolVersion < ANY_OUTPUT_SINCE))
    yield error('outputSchema must be a schema with "type": "object".', example);
  yield* lintSchema(outputSchema, 'outputSchema');
}

/** Errors are what the specification forbids or clients reject. Warnings are what makes a tool hard for a model. */
export function lintTools(tools: Tool[], protocolVersion = ''): Finding[] {
  const seen = new Set<string>();
  return tools.flatMap((tool) => {
    const findings = [...lintTool(tool, protocolVersion)];
    if (seen.has(tool.name)) findings.unshift(error('Another tool has this name.', 'Give each tool its own.'));
    seen.add(tool.name);
    return findings.map((finding) => ({ tool: tool.name, ...finding }));
  });
}
