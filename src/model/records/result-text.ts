import { stringifyJson, type JsonObject } from '../../util/json/json.js';
import type { RecordOutput } from '../types.js';

/** Rebuilds the result from a record's fields. */
export function resultOf(answer: RecordOutput): JsonObject | undefined {
  const hasResult =
    answer.output.length > 0 || answer.structuredContent !== undefined || answer.resultExtras || answer.resultText;
  const needsResult = !answer.resultMissing && (answer.status === 'completed' || answer.failure === 'tool-error');
  if (!hasResult && !needsResult) return undefined;
  const isError = answer.failure === 'tool-error' || undefined;
  return { content: answer.output, structuredContent: answer.structuredContent, isError, ...answer.resultExtras };
}

/** An answer's result as it came off the wire, if it has one. */
export function resultTextOf(answer: RecordOutput): string | undefined {
  if (answer.resultText !== undefined) return answer.resultText;
  const result = resultOf(answer);
  return result && stringifyJson(result);
}
