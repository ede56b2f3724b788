import { stringifyJson, type JsonObject } from '../../util/json/json.js';
import type { RecordOutput } from '../types.js';

/** The result that a run's fields stand for. */
export function resultOf(run: RecordOutput): JsonObject | undefined {
  const hasResult = run.output.length > 0 || run.structuredContent !== undefined || run.resultExtras || run.resultText;
  if (!hasResult && run.status !== 'completed' && run.failure !== 'tool-error') return undefined;
  const isError = run.failure === 'tool-error' || undefined;
  return { content: run.output, structuredContent: run.structuredContent, isError, ...run.resultExtras };
}

/** A run's result as it came off the wire, if it has one. */
export function resultTextOf(run: RecordOutput): string | undefined {
  if (run.resultText !== undefined) return run.resultText;
  const result = resultOf(run);
  return result && stringifyJson(result);
}
