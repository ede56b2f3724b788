import { outputOf } from '../../model/calls/content.js';
import { failed } from '../../model/calls/outcome.js';

import type { Outcome, Tool } from '../../model/types.js';
import { messageOf } from '../../util/errors.js';
import { isObject } from '../../util/json/json.js';
import type { OutputJudge } from '../../model/schema/output-schema.js';
import { notesOf } from '../../model/calls/call-codec.js';

/** Validates a completed call against its tool's `outputSchema`. The output is kept either way. */
export async function checkOutput(outcome: Outcome, { outputSchema }: Tool, judge: OutputJudge): Promise<Outcome> {
  if (outcome.status !== 'completed' || !isObject(outputSchema)) return outcome;
  const invalid = (message: string): Outcome => ({ ...outcome, ...failed('invalid-output', message, outcome.result) });
  const { structuredContent } = outputOf(outcome.result);
  if (structuredContent === undefined) {
    return invalid('The tool declares an outputSchema, but the server returned no structuredContent.');
  }
  try {
    const { fault, warning } = await judge(outputSchema, structuredContent);
    return { ...(fault ? invalid(fault) : outcome), ...notesOf({ warning }) };
  } catch (error) {
    // A failure of our own check is no fault of the server's.
    return { ...outcome, warning: `The output was not checked against the outputSchema. ${messageOf(error)}` };
  }
}
