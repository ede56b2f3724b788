import { isObject, type JsonObject, parseJson, stringifyJson } from '../../../util/json/json.js';
import { parseArguments } from '../../../util/json/syntax.js';
import { type Output, outputOf, outputText } from '../../calls/content.js';
import { dataOf, unwrapped } from '../../calls/data.js';
import { errorOf } from '../../calls/outcome.js';
import { type Answer, clockOf } from '../../compare/answer.js';
import type { RecordedStep } from '../../compare/evidence.js';
import type { Clock } from '../../compare/times.js';

/** One answer to a call, as a test sees it. */
export interface Sample {
  input: JsonObject;
  output: Output;
  clock: Clock;
  /** The project folder, as a `file://` URI. */
  project?: string;
}

export const DATA_ADDRESS = 'data';
export const TEXT_ADDRESS = 'result.content[0].text';

/** What `like` is about, unless that is the text: the data, if it is an object or an array. */
export function containerOf(output: Output): object | undefined {
  const data = unwrapped(dataOf(output));
  return isObject(data) || Array.isArray(data) ? data : undefined;
}

export function sampleOfStep(step: RecordedStep): Sample {
  const { input, result } = step.body;
  const output = {
    ...outputOf(result && parseJson(result)),
    error: errorOf(step.body),
  };
  return { input: parseArguments(input), output, clock: clockOf(step), project: step.run?.project };
}

/** The sample for the judge, with its data and its text at the two addresses above. */
export function answerOfSample({ input, output, clock, project }: Sample): Answer {
  const result = { structuredContent: containerOf(output), content: [{ type: 'text', text: outputText(output) }] };
  return {
    call: { status: 'completed', startedAt: clock.start, durationMs: clock.end - clock.start },
    body: { input: stringifyJson(input), result: stringifyJson(result) },
    run: { startedAt: clock.since, project },
  };
}
