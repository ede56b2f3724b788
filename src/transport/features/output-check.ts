import { outputOf } from '../../model/calls/content.js';
import { messageOf } from '../../util/errors.js';
import { isObject } from '../../util/json/json.js';
import { failed } from '../../model/calls/outcome.js';
import type { TestStoppably } from '../../util/patterns.js';
import type { Outcome, Tool } from '../../model/types.js';

const SHOWN_PROBLEMS = 5;

/** Holds a completed call against its tool's `outputSchema`. The output is kept either way. */
export async function checkOutput(outcome: Outcome, { outputSchema }: Tool, test: TestStoppably): Promise<Outcome> {
  if (outcome.status !== 'completed' || !isObject(outputSchema)) return outcome;
  const invalid = (message: string): Outcome => ({ ...outcome, ...failed('invalid-output', message, outcome.result) });
  const { structuredContent } = outputOf(outcome.result);
  if (structuredContent === undefined) {
    return invalid('The tool declares an outputSchema, but the server returned no structuredContent.');
  }
  // Loaded on first use, since listing tools needs no validator.
  const validation = await import('../../model/schema/validation.js').catch(messageOf);
  if (typeof validation === 'string') {
    return { ...outcome, warning: `The output was not checked against the outputSchema. ${validation}` };
  }
  try {
    const problems = (await validation.allSchemaProblems(outputSchema, structuredContent, test)).slice(
      0,
      SHOWN_PROBLEMS,
    );
    if (!problems.length) return outcome;
    const lines = problems.map(({ pointer, message }) => `structuredContent${pointer}: ${message}`);
    return invalid(`The server's output does not match the tool's outputSchema.\n${lines.join('\n')}`);
  } catch (error) {
    return invalid(`The server's outputSchema cannot be used: ${messageOf(error).split('\n')[0]}`);
  }
}
