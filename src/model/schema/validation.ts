import { dereference, type OutputUnit, type Schema, type SchemaDraft, validate } from '@cfworker/json-schema';
import { isObject, stringifyJson, type JsonObject } from '../../util/json/json.js';
import { safeLength, unicodePattern } from '../../util/patterns.js';
import { timeLimitMs } from '../../util/stopping.js';
import { plainSchema } from './plain-schema.js';
import { keysOfPointer } from '../../util/json/path.js';

export interface SchemaProblem {
  /** A JSON pointer into the value; empty for the value itself. */
  pointer: string;
  message: string;
}

/** A schema and a value as JSON text, and the formats that are not to be checked. */
type Job = [schema: string, value: string, skippedFormats: string[]];

function draftOf(uri: string): SchemaDraft {
  if (uri.includes('draft-04')) return '4';
  if (/draft-0[67]/.test(uri)) return '7';
  return uri.includes('2019-09') ? '2019-09' : '2020-12';
}

// These only announce the errors nested in them.
const CONTAINERS = ['properties', 'items', 'prefixItems', '$ref', 'allOf', 'false', 'patternProperties'];

/** A schema whose `$ref`s fan out can take exponential time on a tiny value, so visits to subschemas are counted. */
const BASE_VISITS = 200_000;
const VISITS_PER_CHARACTER = 20;

/** The step budget for one pattern on one text where no time limit applies: some tenths of a second at worst. */
const PATTERN_STEPS = 50_000_000;
const PATTERNS_MS = 500;
const LONGEST_GUARD = 100_000;

/** RFC 3339 and the SDKs' validator require a time zone. @cfworker/json-schema does not. */
const ZONE = '(?:[zZ]|[+-]\\d\\d(?::?\\d\\d)?)$';

class OutOfTime extends Error {}

/** Rewrites a schema's patterns, and is told of each visit to that schema. */
interface Guard {
  adapt(schema: Schema): void;
  visit(): void;
}

/** The validator says neither which pattern failed nor which schema has it, only the way there. */
function messageOf(
  { keyword, keywordLocation, error }: OutputUnit,
  root: Schema,
  lookup: Record<string, Schema | boolean>,
): string {
  if (keyword !== 'pattern') return error;
  let schema: Schema | undefined = root;
  for (const key of keysOfPointer(decodeURI(keywordLocation)).slice(0, -1)) {
    schema = (key === '$ref' ? lookup[schema?.__absolute_ref__ ?? ''] : schema?.[key]) as Schema | undefined;
  }
  return (schema?.patternMessage as string | undefined) ?? error;
}

function check([schemaJson, json, skippedFormats]: Job, guard?: Guard): SchemaProblem[] {
  const draft = draftOf(String((JSON.parse(schemaJson) as Schema).$schema));
  let visitsLeft = BASE_VISITS + json.length * VISITS_PER_CHARACTER;
  const root = plainSchema(schemaJson, draft === '4', (schema) => {
    const { pattern, patternProperties: keyed, format } = schema;
    if (typeof pattern === 'string') {
      schema.pattern = unicodePattern(pattern);
      schema.patternMessage = `String does not match the pattern /${pattern}/.`;
    }
    if (keyed)
      schema.patternProperties = Object.fromEntries(
        Object.entries(keyed).map(([key, sub]) => [unicodePattern(key), sub]),
      );
    guard?.adapt(schema);
    if (format === 'date-time' || format === 'time') {
      const patternMessage = `String does not match format "${format}".`;
      schema.allOf = [...(schema.allOf ?? []), { pattern: ZONE, patternMessage }];
    }
    // `url` is no standard format, and the validator's expression for it backtracks.
    const checked = format === 'url' || skippedFormats.includes(format ?? '') ? undefined : format;
    // The validator reads this keyword once per visit.
    Object.defineProperty(schema, 'format', {
      get() {
        if (--visitsLeft < 0) throw new Error('It takes too many steps to check.');
        if (pattern ?? keyed) guard?.visit();
        return checked;
      },
    });
  });
  const lookup = dereference(root);
  const { errors } = validate(JSON.parse(json), root, draft, lookup, false);
  const causes = errors.filter(({ keyword }) => !CONTAINERS.includes(keyword));
  const problems = (causes.length ? causes : errors).map((error) => ({
    pointer: decodeURI(error.instanceLocation.slice(1)),
    message: messageOf(error, root, lookup),
  }));
  return [...new Map(problems.map((problem) => [keyOf(problem), problem])).values()];
}

const keyOf = ({ pointer, message }: SchemaProblem): string => `${pointer}\n${message}`;

/** Checks everything, however long that takes. Run it only under a time limit. */
export const validateWhole = (...job: Job): SchemaProblem[] => check(job);

interface QuickCheck {
  problems: SchemaProblem[];
  /** False when the answer depends on a pattern that was too risky to run. */
  isWhole: boolean;
}

/** Checks twice: as if every text that is too long for its pattern matched, and as if none did. */
function checkWithin(job: Job, steps: number): QuickCheck {
  const longest = { text: 0, key: 0 };
  let keys = 1;
  if (/"pattern(Properties)?":/.test(job[0])) {
    const open: unknown[] = [JSON.parse(job[1])];
    for (const value of open) {
      if (typeof value === 'string') longest.text = Math.max(longest.text, value.length);
      if (typeof value !== 'object' || value === null) continue;
      const names = isObject(value) ? Object.keys(value) : [];
      keys = Math.max(keys, names.length);
      for (const { length } of names) longest.key = Math.max(longest.key, length);
      for (const child of Object.values(value)) open.push(child);
    }
  }
  let isGuarded = false;
  /** Patterns for the texts that are too long, and for the others that match. */
  const split = (pattern: string, length: number, allowed: number): [string, string] | undefined => {
    const safe = safeLength(pattern, allowed);
    if (length <= safe) return undefined;
    isGuarded = true;
    const tooLong = `[^]{${Math.min(safe, LONGEST_GUARD) + 1}}`;
    return [`^${tooLong}`, `^(?!${tooLong})[^]*?(?:${pattern})`];
  };
  const assuming = (matches: boolean): SchemaProblem[] => {
    const deadline = Date.now() + (steps ? PATTERNS_MS : Infinity);
    return check(job, {
      adapt(schema) {
        const parts =
          typeof schema.pattern === 'string' && split(schema.pattern, Math.max(longest.text, longest.key), steps);
        if (parts) schema.pattern = matches ? parts.join('|') : parts[1];
        if (!schema.patternProperties) return;
        const entries = Object.entries(schema.patternProperties).flatMap(([pattern, sub]) => {
          const [long, short = pattern] = split(pattern, longest.key, steps / keys) ?? [];
          return long
            ? [
                [long, matches],
                [short, sub],
              ]
            : [[short, sub]];
        });
        schema.patternProperties = Object.fromEntries(entries) as Schema['patternProperties'];
      },
      visit() {
        if (Date.now() > deadline) throw new OutOfTime();
      },
    });
  };
  const lenient = assuming(true);
  if (!isGuarded) return { problems: lenient, isWhole: true };
  const strict = new Set(assuming(false).map(keyOf));
  const problems = lenient.filter((problem) => strict.has(keyOf(problem)));
  return { problems, isWhole: problems.length === lenient.length && problems.length === strict.size };
}

function checkQuickly(job: Job): QuickCheck {
  try {
    return checkWithin(job, PATTERN_STEPS);
  } catch (error) {
    if (error instanceof OutOfTime) return checkWithin(job, 0);
    throw error;
  }
}

/**
 * Where `value` breaks `schema`. Throws when the schema itself is unusable; a remote `$ref` is never fetched.
 * A pattern that might backtrack for long is left unchecked.
 */
export function schemaProblems(schema: JsonObject, value: unknown, skippedFormats: string[] = []): SchemaProblem[] {
  return checkQuickly([stringifyJson(schema), stringifyJson(value), skippedFormats]).problems;
}

/** `schemaProblems`, which also checks such patterns. One that has to be stopped makes the schema unusable. */
export async function allSchemaProblems(
  schema: JsonObject,
  value: unknown,
  stoppable: (task: 'validate', ...job: Job) => Promise<SchemaProblem[] | 'timeout'>,
  skippedFormats: string[] = [],
): Promise<SchemaProblem[]> {
  const job: Job = [stringifyJson(schema), stringifyJson(value), skippedFormats];
  const quick = checkQuickly(job);
  const problems = quick.isWhole ? quick.problems : await stoppable('validate', ...job);
  if (problems !== 'timeout') return problems;
  throw new Error(`Its patterns ran for over ${Math.floor(timeLimitMs(job) / 1000)} s.`);
}
