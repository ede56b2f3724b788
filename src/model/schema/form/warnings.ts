import { messageOf } from '../../../util/errors.js';
import { type SchemaProblem, schemaProblems } from '../validation.js';
import type { JsonObject } from '../../../util/json/json.js';
import { pointerTo } from '../../../util/json/path.js';

export interface Warning extends SchemaProblem {
  /** The fault is the schema's, so nothing is known about the value. */
  isUnchecked?: boolean;
}

const MAX_WARNINGS = 50;

const reword = (message: string): string =>
  message
    .replace(/^Instance does not have required property (".*")/, '$1 is required')
    .replace(/^Instance type (".*") is invalid. Expected (.*)\./, 'Expected $2, not $1.')
    .replace(/^Instance/, 'The value');

/** Where a value breaks its schema, in words for whoever typed it. */
export function warningsFor(schema: JsonObject, value: unknown): Warning[] {
  try {
    const problems = schemaProblems(schema, value);
    const pointers = problems.map(({ pointer }) => `${pointer}/`);
    // The validator also calls a listed property "additional" when its value is wrong.
    const isEcho = ({ pointer, message }: SchemaProblem): boolean => {
      const key = /^Property "(.*)" does not match additional/.exec(message)?.[1];
      return key !== undefined && pointers.some((other) => other.startsWith(`${pointer}${pointerTo([key])}/`));
    };
    return problems
      .slice(0, MAX_WARNINGS)
      .filter((problem) => !isEcho(problem))
      .map(({ pointer, message }) => ({ pointer, message: reword(message) }));
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    return [{ pointer: '', message: `The schema could not be checked. ${cause}`, isUnchecked: true }];
  }
}

/** The first warning, and how many follow it. */
export function summaryOf([first, ...rest]: Warning[]): string {
  const place = first?.pointer ? `${first.pointer.slice(1)}: ` : '';
  return `${place}${first?.message}${rest.length ? ` (${rest.length} more)` : ''}`;
}
