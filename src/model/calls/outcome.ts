import { isObject, parseJson, stringifyJson } from '../../util/json/json.js';
import { compactJson, JsonText } from '../../util/json/text.js';
import type { Body, CallError, Failure, Outcome } from '../types.js';

/** A JSON-RPC response, unchecked. */
export interface Reply {
  result?: unknown;
  error?: unknown;
  /** The text that `result` was parsed from. */
  resultText?: string;
  /** The text that `error` was parsed from. */
  errorSource?: JsonText;
}

/** A call's result as it came off the wire, if it has one. */
export function wireTextOf({ result, resultText }: Reply): string | undefined {
  return result === undefined ? undefined : (resultText ?? stringifyJson(result));
}

export function failed(failure: Failure, message: string, result?: unknown): Outcome {
  return { status: 'failed', failure, error: { message }, result };
}

/** Adds `dataText` where the error's data in `source` would not survive parsing and writing. */
export function withDataText(error: CallError, source: JsonText | undefined): CallError {
  const text = source?.get('data')?.text;
  const dataText = text && compactJson(text);
  return dataText && dataText !== stringifyJson(error.data) ? { ...error, dataText } : error;
}

/** For `stringifyJson`, which then writes the data as it came. */
export const encodeError = ({ dataText, ...error }: CallError): CallError =>
  dataText === undefined ? error : { ...error, data: new JsonText(dataText) };

/** The error that a stored body holds as text. */
export const errorOf = ({ error }: Pick<Body, 'error'> = {}): CallError | undefined =>
  error === undefined ? undefined : withDataText(parseJson(error) as CallError, new JsonText(error));

export function readRpcError(error: unknown, source?: JsonText): CallError {
  if (!isObject(error) || typeof error.message !== 'string') {
    return { message: 'The server sent an error that is not a JSON-RPC error object.', data: error };
  }
  const code = typeof error.code === 'number' ? error.code : undefined;
  return withDataText({ code, message: error.message, data: error.data }, source);
}

/** HTTP statuses for an outage, a rate limit or a failed sign-in. */
const NOT_THE_SERVERS_ANSWER = [401, 403, 407, 408, 429, 502, 503, 504];

/** The server's own JSON-RPC answer in the body of an HTTP error. A gateway's error body can look much like one. */
export function answerInHttpError(status: number, body: unknown): CallError | undefined {
  if (!isObject(body) || body.jsonrpc !== '2.0' || (body.id ?? null) === null) return undefined;
  return isObject(body.error) && !NOT_THE_SERVERS_ANSWER.includes(status) ? readRpcError(body.error) : undefined;
}

/** On 2026-07-28 such a reply does not end its call: the client answers and sends the request again. */
export function asksForInput({ result }: Reply): boolean {
  return isObject(result) && result.resultType === 'input_required';
}

/** A call's status, from the reply to `tools/call`. */
export function outcomeOfReply(reply: Reply): Outcome {
  const { resultText } = reply;
  return { ...judgeReply(reply), ...(resultText !== undefined && { resultText }) };
}

function judgeReply({ result, error, errorSource }: Reply): Outcome {
  if (error !== undefined && error !== null) {
    return { status: 'failed', failure: 'protocol-error', error: readRpcError(error, errorSource), result };
  }
  if (result === undefined) return failed('protocol-error', "The server's reply has neither a result nor an error.");
  if (!isObject(result)) return failed('protocol-error', "The server's result is not an object.", result);
  if (result.resultType !== undefined && result.resultType !== 'complete') {
    const type = stringifyJson(result.resultType);
    return failed('protocol-error', `The server's result has the type ${type}, not a finished tool result.`, result);
  }
  if (result.isError) return { status: 'failed', failure: 'tool-error', result };
  if (result.content !== undefined && !Array.isArray(result.content)) {
    const start = stringifyJson(result.content).slice(0, 80);
    return failed('invalid-output', `The server's result has a "content" that is not an array: ${start}`, result);
  }
  return { status: 'completed', result };
}

export const hasEnded = ({ status }: Pick<Outcome, 'status'>): boolean => status !== 'queued' && status !== 'running';

/** A call that ended with no result after its question was declined. Neither side broke the protocol. */
export const asDeclined = (outcome: Outcome): Outcome =>
  outcome.failure === 'protocol-error' ? { ...outcome, status: 'cancelled', failure: undefined } : outcome;
