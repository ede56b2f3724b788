import { outputOf, outputText } from './content.js';
import { byteLength } from '../../util/bytes.js';
import { oneLine } from '../../util/format.js';
import { stringifyJson } from '../../util/json/json.js';
import { encodeError, hasEnded, wireTextOf } from './outcome.js';
import { callTokens, type CountTokens, estimateTokens } from './tokens.js';
import type { Call, CallEnd, CallStart, CallWithBody } from '../types.js';
import { notesOf } from './call-codec.js';

/** A call that ends within this time is drawn once, and not first as running. */
export const QUICK_CALL_MS = 100;

export const PREVIEW_LENGTH = 120;

/** A call and its body, ready to store. */
export function buildCall(start: CallStart, end: CallEnd, countTokens: CountTokens = estimateTokens): CallWithBody {
  const { input, ...identity } = start;
  const output = { ...outputOf(end.result), resultText: end.resultText, error: end.error };
  const result = wireTextOf(end);
  const error = end.error && stringifyJson(encodeError(end.error));
  return {
    call: {
      ...identity,
      status: end.status,
      failure: end.failure,
      durationMs: end.durationMs ?? null,
      tokens: end.tokens ?? (hasEnded(end) ? callTokens(input, output, countTokens) : 0),
      ...(end.tokensExact && { tokensExact: true }),
      size: [input, result, error, end.logs].reduce((size, text) => size + (text ? byteLength(text) : 0), 0),
      inputPreview: oneLine(input, PREVIEW_LENGTH),
      outputPreview: oneLine(outputText(output), PREVIEW_LENGTH),
    },
    body: { id: start.id, input, result, error, ...notesOf(end), ...(end.replies && { replies: end.replies }) },
  };
}

/** Adds logs to a call, unless it has some. */
export function withCallLogs(entry: CallWithBody, logs: string | undefined): CallWithBody {
  const { call, body } = entry;
  return logs && !body.logs
    ? { call: { ...call, size: call.size + byteLength(logs) }, body: { ...body, logs } }
    : entry;
}

export const recordIdOf = (call: Call): string => call.rerunOf ?? call.id;

/** A call whose duration was not recorded ends as it starts. */
export const endOf = ({ startedAt, durationMs }: Pick<Call, 'startedAt' | 'durationMs'>): number =>
  startedAt + (durationMs ?? 0);
