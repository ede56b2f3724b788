import { SdkError, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { ConnectionError, messageOf } from '../model/errors.js';
import { oneLine } from '../model/format.js';
import { isObject, jsonInText } from '../model/json.js';
import { failed, readRpcError } from '../model/outcome.js';
import type { Redact } from '../model/redact.js';
import type { Outcome } from '../model/types.js';

function causeOfType<T>(error: unknown, type: abstract new (...args: never[]) => T): T | undefined {
  if (error instanceof type) return error;
  return error instanceof Error ? causeOfType(error.cause, type) : undefined;
}

const bodyOf = (error: SdkHttpError, redact: Redact): string => redact(String(error.data.text ?? ''));

function describeHttp(error: SdkHttpError, redact: Redact): string {
  const body = oneLine(bodyOf(error, redact), 500);
  return `The server answered HTTP ${error.status}${body ? `: ${body}` : '.'}`;
}

function isUnreadable(error: unknown): boolean {
  const codes: unknown[] = [SdkErrorCode.ClientHttpUnexpectedContent, SdkErrorCode.InvalidResult];
  if (error instanceof SdkError && codes.includes(error.code)) return true;
  return error instanceof Error && (/^(SyntaxError|\$?ZodError)$/.test(error.name) || isUnreadable(error.cause));
}

/** Sorts the SDK's many handshake errors into the kinds that the user can act on. */
export function connectFailure(error: unknown, redact: Redact): ConnectionError {
  const known = causeOfType(error, ConnectionError);
  if (known) return new ConnectionError(known.kind, redact(known.message), known.transient);
  if (error instanceof SdkHttpError) {
    const isDown = [502, 503, 504].includes(error.status);
    return new ConnectionError(isDown ? 'unreachable' : 'handshake-failed', describeHttp(error, redact));
  }
  const cause = redact(oneLine(messageOf(error), 500));
  if (isUnreadable(error)) return new ConnectionError('invalid-response', `The server's reply is not MCP. ${cause}`);
  return new ConnectionError(error instanceof TypeError ? 'unreachable' : 'handshake-failed', cause);
}

/** The outcome of a request that got no reply. */
export function sendFailure(error: unknown, redact: Redact): Outcome {
  if (error instanceof SdkHttpError) {
    const body = jsonInText(bodyOf(error, redact));
    const rpc = isObject(body) && isObject(body.error) ? readRpcError(body.error) : undefined;
    return { status: 'failed', failure: 'protocol-error', error: { ...rpc, message: describeHttp(error, redact) } };
  }
  const message = redact(oneLine(messageOf(error), 500));
  if (isUnreadable(error)) return failed('protocol-error', `The server's reply is not valid JSON-RPC. ${message}`);
  const closed = error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed;
  const lost = closed || error instanceof TypeError || causeOfType(error, ConnectionError);
  return failed(lost ? 'connection-lost' : 'protocol-error', message);
}
