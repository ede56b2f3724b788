import { fullFormats } from 'ajv-formats/dist/formats.js';
import { oneLine } from '../../util/format.js';
import { messageOf } from '../../util/errors.js';
import { isObject, type JsonObject, stringifyJson } from '../../util/json/json.js';
import { CannotStopError } from '../../util/stopping.js';
import type { Stoppable } from '../stoppable.js';
import { allSchemaProblems, type SchemaProblem, schemaProblems } from './validation.js';
import { keysOfPointer, pointerTo } from '../../util/json/path.js';
import { valueAt } from '../calls/data.js';
import { outputRefusals } from '../definitions/schema-refusals.js';
import { leavesOf } from '../saved-tests/propose/leaves.js';
import { schemasAlong } from '../secrets/marked-inputs.js';

const SHOWN_PROBLEMS = 5;
/** The SDKs' expressions for formats can overflow on more. */
const LONGEST_FORMATTED = 10_000;

class UnusableSchema extends Error {}

export interface OutputVerdict {
  /** Why the SDKs' clients would reject the output. */
  fault?: string;
  warning?: string;
}

export type OutputJudge = (schema: JsonObject, data: unknown) => Promise<OutputVerdict>;

const formatOf = ({ message }: SchemaProblem): string | undefined =>
  /^String does not match format "(.+)"\.$/.exec(message)?.[1];

const list = (problems: SchemaProblem[]): string[] =>
  problems.slice(0, SHOWN_PROBLEMS).map(({ pointer, message }) => `structuredContent${pointer}: ${message}`);

/** The text at a pointer. Under `propertyNames` that is the key. */
function textAt(data: unknown, pointer: string): string {
  const keys = keysOfPointer(pointer);
  const value = valueAt(data, keys);
  return typeof value === 'string' ? value : (keys.at(-1) ?? '');
}

/** The `format` problems that the SDKs' own validator would not report. */
function toleratedBySdks(problems: SchemaProblem[], data: unknown): Set<SchemaProblem> {
  const accepts = (problem: SchemaProblem): boolean => {
    const format: unknown = (fullFormats as JsonObject)[formatOf(problem) ?? ''];
    const test = isObject(format) && 'validate' in format ? format.validate : format;
    const text = textAt(data, problem.pointer);
    if (text.length > LONGEST_FORMATTED) return true;
    return test instanceof RegExp ? test.test(text) : typeof test !== 'function' || Boolean(test(text));
  };
  return new Set(problems.filter(formatOf).filter(accepts));
}

/** The SDKs divide floats and allow no error, so to them 19.99 is no multiple of 0.01. */
function inexactMultiples(schema: JsonObject, data: unknown): SchemaProblem[] {
  if (!stringifyJson(schema).includes('"multipleOf"')) return [];
  return [...leavesOf(data)].flatMap(({ steps, value }) => {
    const schemas = typeof value === 'number' ? (schemasAlong(schema, steps).at(-1) ?? []) : [];
    const numeric = schemas.filter(({ type, multipleOf }) => multipleOf ?? [type].flat().includes('number'));
    const isInexact = ({ multipleOf }: JsonObject): boolean => {
      const quotient = Number(value) / Number(multipleOf);
      return !Number.isInteger(quotient) && Math.abs(quotient - Math.round(quotient)) < 1e-6;
    };
    if (!numeric.length || !numeric.every(isInexact)) return [];
    const message = `The clients of both TypeScript SDKs refuse ${value} as a multiple of ${numeric[0]?.multipleOf}, since they divide floats. Leave "multipleOf" out.`;
    return { pointer: pointerTo(steps), message };
  });
}

/** Validates `structuredContent` against a tool's `outputSchema`, as strictly as the SDKs' clients do. */
export async function judgeOutput(schema: JsonObject, data: unknown, stoppable: Stoppable): Promise<OutputVerdict> {
  const [[refusal] = []] = outputRefusals(schema);
  if (refusal) return { fault: `The server's ${refusal}.` };
  const warnings = new Set<string>();
  const problemsOf = (skippedFormats: string[]): Promise<SchemaProblem[]> =>
    allSchemaProblems(schema, data, stoppable, skippedFormats).catch((error: unknown) => {
      // A page that forbids workers is no fault of the server's.
      if (!(error instanceof CannotStopError)) throw new UnusableSchema(messageOf(error), { cause: error });
      warnings.add(`Part of the outputSchema was not checked. ${error.message}`);
      return schemaProblems(schema, data, skippedFormats);
    });
  try {
    let problems = await problemsOf([]);
    const tolerated = toleratedBySdks(problems, data);
    if (tolerated.size) {
      const others = problems.filter((problem) => !tolerated.has(problem));
      const broken = new Set(others.map(formatOf));
      const skipped = [...new Set([...tolerated].flatMap((problem) => formatOf(problem) ?? []))].filter(
        (name) => !broken.has(name),
      );
      // Checked again, since an `anyOf` around such a format failed too.
      problems = skipped.length ? await problemsOf(skipped) : others;
      warnings.add(
        [
          "The output bends a format in the tool's outputSchema. The SDKs accept it; other clients may not.",
          ...list([...tolerated]),
        ].join('\n'),
      );
    }
    problems = [...problems, ...inexactMultiples(schema, data)];
    const fault = ["The server's output does not match the tool's outputSchema.", ...list(problems)].join('\n');
    return { fault: problems.length ? fault : undefined, warning: [...warnings].join('\n') || undefined };
  } catch (error) {
    if (!(error instanceof UnusableSchema)) throw error;
    return {
      fault: `The server's outputSchema cannot be used: ${oneLine(messageOf(error).split('\n')[0] ?? '', 500)}`,
    };
  }
}
