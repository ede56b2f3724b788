import { dereference, format, type Schema, type SchemaDraft, validate } from '@cfworker/json-schema';
import { isObject, roundNumbers, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { PATTERN_LIMIT_MS, PatternTester, type TestStoppably } from '../../util/patterns.js';

export interface SchemaProblem {
  /** A JSON pointer into the value; empty for the value itself. */
  pointer: string;
  message: string;
}

function draftOf({ $schema }: JsonObject): SchemaDraft {
  const uri = String($schema);
  if (uri.includes('draft-04')) return '4';
  if (/draft-0[67]/.test(uri)) return '7';
  return uri.includes('2019-09') ? '2019-09' : '2020-12';
}

// These only announce the errors nested in them.
const CONTAINERS = ['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false', 'patternProperties'];

/** A schema whose `$ref`s fan out can take exponential time on a tiny value, so visits to subschemas are counted. */
const BASE_VISITS = 200_000;
const VISITS_PER_CHARACTER = 20;

/** The validator runs `pattern` itself, but it lets us define a `format`. Returns the name to remove afterwards. */
function movePatternToFormat(schema: Schema, pattern: string, tester: PatternTester): string {
  const name = `/${pattern}/`;
  const test = tester.compile(pattern);
  format[name] = (text) => test(text) ?? true;
  schema.allOf = [...(schema.allOf ?? []), { format: name }];
  delete schema.pattern;
  return name;
}

/** Replaces each of `patternProperties` with a plain list of the value's keys that it matches. */
function spellOutKeys(patterns: JsonObject, keys: string[], tester: PatternTester): Schema['patternProperties'] {
  const entries = Object.entries(patterns).map(([pattern, schema], index) => {
    const matches = keys.map(tester.compile(pattern));
    const names = keys.filter((_key, at) => matches[at] ?? true).map((key) => key.replace(/[$(-+.?[-^{-}]/g, '\\$&'));
    // The first choice matches nothing, and keeps two equal lists apart.
    return [`^(?:${[`[]${index}`, ...names].join('|')})$`, matches.includes(undefined) || schema];
  });
  return Object.fromEntries(entries) as Schema['patternProperties'];
}

function check(given: JsonObject, value: unknown, tester: PatternTester): SchemaProblem[] {
  const json = stringifyJson(value);
  const keys = new Set<string>();
  const plain: unknown = JSON.parse(json, (key, item: unknown) => (keys.add(key), item));
  // Both the validator and the lines below write into the schema.
  const root = roundNumbers(given) as Schema;
  const lookup = dereference(root);
  const formats: string[] = [];
  let visitsLeft = BASE_VISITS + json.length * VISITS_PER_CHARACTER;
  try {
    for (const schema of new Set(Object.values(lookup))) {
      if (typeof schema === 'boolean') continue;
      const { pattern, patternProperties, format: named } = schema;
      if (typeof pattern === 'string') formats.push(movePatternToFormat(schema, pattern, tester));
      if (isObject(patternProperties)) schema.patternProperties = spellOutKeys(patternProperties, [...keys], tester);
      // The validator reads this keyword once per visit.
      Object.defineProperty(schema, 'format', {
        get() {
          if (--visitsLeft < 0) throw new Error('It takes too many steps to check.');
          // `url` is no standard format, and the validator's expression for it backtracks.
          return named === 'url' ? undefined : named;
        },
      });
    }
    const { errors } = validate(plain, root, draftOf(given), lookup, false);
    const causes = errors.filter(({ keyword }) => !CONTAINERS.includes(keyword));
    return (causes.length ? causes : errors).map(({ instanceLocation, error }) => ({
      pointer: decodeURI(instanceLocation.slice(1)),
      message: error.replace(/match format "(\/.*\/)"\.$/s, 'match the pattern $1.'),
    }));
  } finally {
    for (const name of formats) delete format[name];
  }
}

/**
 * Where `value` breaks `schema`. Throws when the schema itself is unusable; a remote `$ref` is never fetched.
 * A pattern that might backtrack for long is left unchecked.
 */
export function schemaProblems(schema: JsonObject, value: unknown): SchemaProblem[] {
  return check(schema, value, new PatternTester());
}

/** `schemaProblems`, which also checks such patterns. One that has to be stopped makes the schema unusable. */
export async function allSchemaProblems(
  schema: JsonObject,
  value: unknown,
  test: TestStoppably,
): Promise<SchemaProblem[]> {
  const tester = new PatternTester();
  const problems = check(schema, value, tester);
  if (!tester.deferred.length) return problems;
  const results = await test(tester.deferred);
  if (results === 'timeout') throw new Error(`One of its patterns ran for over ${PATTERN_LIMIT_MS / 1000} s.`);
  tester.learn(results);
  return check(schema, value, tester);
}
