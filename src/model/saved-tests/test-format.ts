import { messageOf } from '../../util/errors.js';
import {
  aBoolean,
  aName,
  anAmount,
  anArray,
  anObject,
  aString,
  expect,
  Fields,
  type Kind,
  oneOf,
} from '../../util/json/fields.js';
import { parseJsonFile, refuseRepeatedKeys } from '../../util/json/syntax.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { compilePath } from '../../util/json/locate.js';
import { aProjectPath } from '../policy/policy.js';
import { idNamesIn, needsVersion2, TEXT } from './like/placeholders.js';
import { checkReferences, ENV, FOLDER_NAMES, hasReference, replaceReferences } from './references.js';
import { checkSchema } from './schema-faults.js';
import { checkVersion, StrictFields } from './strict-fields.js';
import { callsOf } from './steps.js';
import type { CallStep, Expectation, RequestStep, SavedTest, Step, Test } from './types.js';
import { variablesOf } from './variables.js';

const TEST_FORMAT_VERSION = 2;
export const MAX_STEPS = 1000;
const MAX_DEPTH = 100;
const MAX_FILE_LENGTH = 5_000_000;
const MAX_MS = 86_400_000;

const TEST_KEYS = [
  '$schema',
  'version',
  'name',
  'server',
  'record',
  'roots',
  'fixture',
  'timeoutMs',
  'steps',
  'cleanup',
];
const STEP_KINDS = ['tool', 'resource', 'prompt'];
const STEP_KEYS = [...STEP_KINDS, 'input', 'as', 'answers', 'expect', 'run_test'];
const EXPECT_KEYS = ['like', 'at', 'schema', 'isError', 'equals', 'contains', 'matches', 'structured', 'maxMs'];
const VERSION_2_KEYS = ['text', 'unordered', 'tolerance'];

const aDuration: Kind<number> = {
  expected: `a number of milliseconds from 1 to ${MAX_MS}`,
  read: (value) => (typeof value === 'number' && value >= 1 && value <= MAX_MS ? value : undefined),
};

const aResultName: Kind<string> = {
  expected: 'a name without spaces, dots or brackets',
  read: (value) => (typeof value === 'string' && /^[^\s.[\]{}]+$/.test(value) ? value : undefined),
};

const aTemplate: Kind<unknown> = {
  expected: 'the data, or the text as a string',
  read: (value) => value ?? undefined,
};

const aFilledObject: Kind<JsonObject> = {
  expected: 'an object that is not empty',
  read: (value) => (isObject(value) && Object.keys(value).length ? value : undefined),
};

export const aTestName: Kind<string> = {
  expected: 'a string that is not empty',
  read: (value) => (typeof value === 'string' && value.trim()) || undefined,
};

function at(path: string, check: () => unknown): void {
  try {
    check();
  } catch (cause) {
    throw new TypeError(`${path}: ${messageOf(cause)}`, { cause });
  }
}

function checkValue(value: unknown, path: string, names: ReadonlySet<string>, depth = 0): void {
  if (depth > MAX_DEPTH) throw new TypeError(`${path.slice(0, 60)}… is nested more than ${MAX_DEPTH} levels deep`);
  if (typeof value === 'string') at(path, () => checkReferences(value, names));
  else if (Array.isArray(value)) value.forEach((item, i) => checkValue(item, `${path}[${i}]`, names, depth + 1));
  else if (isObject(value)) {
    for (const [key, item] of Object.entries(value)) checkValue(item, `${path}.${key}`, names, depth + 1);
  }
}

function checkVersion2Keys(fields: Fields, isVersion2: boolean): void {
  const used = VERSION_2_KEYS.find((key) => key in fields.raw);
  if (used && !isVersion2) throw new TypeError(`${fields.pathOf(used)} needs "version": 2 in the test`);
  fields.optional('text', aString);
  for (const [index, item] of (fields.optional('unordered', anArray) ?? []).entries()) {
    const place = `${fields.pathOf('unordered')}[${index}]`;
    if (expect(item, aName, place) !== TEXT) at(place, () => compilePath(String(item)));
  }
  for (const [jsonPath, error] of Object.entries(fields.optional('tolerance', anObject) ?? {})) {
    at(fields.pathOf('tolerance'), () => compilePath(jsonPath));
    expect(error, anAmount, `${fields.pathOf('tolerance')}.${jsonPath}`);
  }
}

function readExpectation(value: unknown, path: string, names: ReadonlySet<string>): Expectation {
  const fields = new StrictFields(value, path, [...EXPECT_KEYS, ...VERSION_2_KEYS]);
  checkVersion2Keys(fields, names.has(ENV));
  fields.optional('isError', aBoolean);
  fields.optional('equals', aString);
  // Empty, these four would hold for every output.
  fields.optional('contains', aName);
  const pattern = fields.optional('matches', aName);
  const paths = fields.optional('at', aFilledObject);
  const schema = fields.optional('schema', aFilledObject);
  fields.optional('like', aTemplate);
  fields.optional('structured', anObject);
  fields.optional('maxMs', aDuration);
  checkValue(fields.raw, path, names);
  if (pattern) at(fields.pathOf('matches'), () => new RegExp(replaceReferences(pattern, () => '(?:)')));
  for (const jsonPath of Object.keys(paths ?? {})) {
    checkValue(jsonPath, fields.pathOf('at'), names);
    at(fields.pathOf('at'), () => compilePath(replaceReferences(jsonPath, () => '0')));
  }
  if (schema) checkSchema(schema, fields.pathOf('schema'), hasReference);
  return fields.raw;
}

/** A reply to an elicitation, which has an `action`, or a model's reply to a request for sampling. */
function readAnswer(value: unknown, path: string): JsonObject {
  if (isObject(value) && 'role' in value) {
    const reply = new StrictFields(value, path, ['role', 'model', 'content', 'stopReason', '_meta']);
    reply.required('role', oneOf(['assistant', 'user']));
    reply.required('model', aString);
    if (!Array.isArray(value.content)) reply.required('content', anObject);
    return value;
  }
  const fields = new StrictFields(value, path, ['action', 'content', '_meta']);
  fields.required('action', oneOf(['accept', 'decline', 'cancel']));
  fields.optional('content', anObject);
  return fields.raw;
}

/** What the steps of a test so far have named. Among them, `env:` says that the test has version 2. */
export class Names extends Set<string> {
  private readonly ids = new Set<string>();

  constructor(version?: 2) {
    super(version ? [ENV, ...FOLDER_NAMES] : []);
  }

  take({ as, expect }: Pick<CallStep, 'as' | 'expect'>, path: string): void {
    const ids = this.has(ENV) ? idNamesIn(expect).filter((id) => !this.ids.has(id)) : [];
    for (const name of [...ids, ...(as ? [as] : [])]) {
      if (this.has(ENV) && this.has(name)) throw new TypeError(`${path} gives the name "${name}", which is taken`);
      this.add(name);
    }
    for (const id of ids) this.ids.add(id);
  }
}

/** What a step asks for. */
function readRequest(fields: Fields, names: Names): RequestStep {
  const [kind = 'tool', other] = STEP_KINDS.filter((key) => key in fields.raw);
  if (other) throw new TypeError(`${fields.path} has both "${kind}" and "${other}". Make two steps of it`);
  const target = fields.required(kind, aName);
  if (kind === 'tool') return { tool: target };
  if (!names.has(ENV)) throw new TypeError(`${fields.pathOf(kind)} needs "version": 2 in the test`);
  checkValue(target, fields.pathOf(kind), names);
  if (kind === 'prompt') return { prompt: target };
  if ('input' in fields.raw)
    throw new TypeError(`${fields.pathOf('input')} has no use: a resource is read by its URI alone`);
  return { resource: target };
}

function readStep(value: unknown, path: string, names: Names): Step {
  if (isObject(value) && 'run_test' in value) {
    return { run_test: new StrictFields(value, path, ['run_test']).required('run_test', aName) };
  }
  const fields = new StrictFields(value, path, STEP_KEYS);
  const step = readRequest(fields, names);
  const input = fields.optional('input', anObject);
  const name = fields.optional('as', aResultName);
  if (name?.startsWith(ENV) && names.has(ENV))
    throw new TypeError(`${fields.pathOf('as')} must not start with "${ENV}"`);
  const answers = fields.optional('answers', anArray);
  const expectation = fields.optional('expect', anObject);
  checkValue(input, fields.pathOf('input'), names);
  checkValue(answers, fields.pathOf('answers'), names);
  if (input) Object.assign(step, { input });
  if (name) step.as = name;
  if (answers)
    step.answers = answers.map((answer, index) => readAnswer(answer, `${fields.pathOf('answers')}[${index}]`));
  if (expectation) step.expect = readExpectation(expectation, fields.pathOf('expect'), names);
  names.take(step, path);
  return step;
}

/** Checks a test. Errors name the place, starting from `path`. */
export function readTest(value: unknown, path = ''): Test {
  checkVersion(new Fields(value, path), TEST_FORMAT_VERSION);
  const fields = new StrictFields(value, path, TEST_KEYS);
  fields.optional('$schema', aString);
  fields.optional('name', aTestName);
  const server = fields.optional('server', aName);
  const timeoutMs = fields.optional('timeoutMs', aDuration);
  const record = fields.optional('record', aName);
  const roots = fields.optional('roots', anArray);
  const cleanup = fields.optional('cleanup', anArray);
  const steps = fields.required('steps', anArray);
  if (!steps.length || steps.length > MAX_STEPS) {
    throw new TypeError(`${fields.pathOf('steps')} must hold 1 to ${MAX_STEPS} steps, but it holds ${steps.length}`);
  }
  const version = fields.raw.version === 2 ? 2 : undefined;
  const fixture = fields.optional('fixture', aProjectPath);
  if (fixture && !version) throw new TypeError(`${fields.pathOf('fixture')} needs "version": 2 in the test`);
  const names = new Names(version);
  const readSteps = (list: unknown[], key: string): Step[] =>
    list.map((step, index) => readStep(step, `${fields.pathOf(key)}[${index}]`, names));
  return {
    ...(version && { version }),
    ...(server && { server }),
    ...(record && { record }),
    ...(roots && { roots: roots.map((root, index) => expect(root, aName, `${fields.pathOf('roots')}[${index}]`)) }),
    ...(fixture && { fixture }),
    ...(timeoutMs && { timeoutMs }),
    steps: readSteps(steps, 'steps'),
    ...(cleanup && { cleanup: readSteps(cleanup, 'cleanup') }),
  };
}

function checkLength(text: string): string {
  if (text.length <= MAX_FILE_LENGTH) return text;
  throw new RangeError(`A test may hold ${MAX_FILE_LENGTH} characters, and this one holds ${text.length}`);
}

/** A test from the text of a file or an editor, with its name if it has one. */
export function parseTest(text: string, path = ''): { name?: string; test: Test } {
  if (!text.trim()) throw new TypeError('The test is empty. The smallest one is {"steps": [{"tool": "name"}]}');
  if (/^\s*```/.test(text)) throw new TypeError('The test is inside a Markdown code fence. Remove the ``` lines');
  const value = parseJsonFile(checkLength(text));
  const test = readTest(value, path);
  refuseRepeatedKeys(text);
  return { name: new Fields(value, path).optional('name', aTestName), test };
}

/** The `expect` of one step, from the text of an editor. `names` are those of the earlier steps. */
export function parseExpectation(text: string, path: string, names: ReadonlySet<string>): Expectation {
  const expectation = readExpectation(parseJsonFile(text), path, names);
  refuseRepeatedKeys(text);
  return expectation;
}

export function usesVersion2({ steps, cleanup = [] }: Test): boolean {
  const text = stringifyJson([steps, cleanup]);
  const hasKey = callsOf({ steps, cleanup }).some(
    ({ read, expect = {} }) => read || VERSION_2_KEYS.some((key) => key in expect),
  );
  return hasKey || needsVersion2(text) || FOLDER_NAMES.some((name) => text.includes(name));
}

/** It has the lowest version that can hold the test, so that older releases read it too. */
export function serializeTest({ name, test }: Omit<SavedTest, 'id'>): string {
  const version = test.version === 2 && (test.fixture || variablesOf(test).length || usesVersion2(test)) ? 2 : 1;
  return checkLength(`${stringifyJson(Object.assign({ version, name }, test, { version }), 2)}\n`);
}
