import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError, UnauthorizedError } from '@modelcontextprotocol/client';
import { messageOf } from '../../util/errors.js';
import { ConnectionError } from '../../model/servers/connection-error.js';
import { oneLine } from '../../util/format.js';
import { jsonInText } from '../../util/json/json.js';
import { answerInHttpError, failed } from '../../model/calls/outcome.js';
import type { Redact } from '../../model/servers/redact.js';
import type { Outcome } from '../../model/types.js';
import { adviceFor, describeStatus, isOutage } from '../links/http-status.js';

export const NOT_JSON_RPC = "The server's reply is not valid JSON-RPC.";
const NEEDS_SIGN_IN = 'The server needs a sign-in. Finish it, then try again.';

/** The server answered a request with a JSON-RPC error. */
export class RpcError extends ConnectionError {
  constructor(
    readonly code: number | undefined,
    message: string,
  ) {
    super('invalid-response', message);
  }
}

function causeOfType<T>(error: unknown, type: abstract new (...args: never[]) => T): T | undefined {
  if (error instanceof type) return error;
  return error instanceof Error ? causeOfType(error.cause, type) : undefined;
}

export function httpStatusOf(error: unknown): number | undefined {
  return error instanceof UnauthorizedError ? 401 : causeOfType(error, SdkHttpError)?.status;
}

const bodyOf = (error: SdkHttpError, redact: Redact): string => redact(String(error.data.text ?? ''));

const describeHttp = (error: SdkHttpError, redact: Redact): string =>
  describeStatus(error.status, bodyOf(error, redact));

/** Whether the server answered with a JSON-RPC error. */
export const isRefusal = (error: unknown): boolean => error instanceof ProtocolError;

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
    const message = describeHttp(error, redact) + adviceFor(error.status);
    return new ConnectionError(isOutage(error.status) ? 'unreachable' : 'handshake-failed', message);
  }
  if (error instanceof UnauthorizedError) return new ConnectionError('handshake-failed', NEEDS_SIGN_IN);
  const cause = oneLine(redact(messageOf(error)), 500);
  if (error instanceof ProtocolError) {
    return new ConnectionError(
      'handshake-failed',
      `The server refused the handshake with error ${error.code}: ${cause}`,
    );
  }
  if (isUnreadable(error)) return new ConnectionError('invalid-response', `The server's reply is not MCP. ${cause}`);
  if (causeOfType(error, TypeError)) return new ConnectionError('unreachable', `Cannot reach the server: ${cause}`);
  return new ConnectionError('handshake-failed', cause);
}

/** The outcome of a request that got no reply. */
export function sendFailure(error: unknown, redact: Redact): Outcome {
  if (error instanceof SdkHttpError) {
    const rpc = answerInHttpError(error.status, jsonInText(bodyOf(error, redact)));
    const message = describeHttp(error, redact);
    if (rpc) return { status: 'failed', failure: 'protocol-error', error: { ...rpc, message } };
    return { ...failed('protocol-error', message), refusedWith: error.status };
  }
  if (error instanceof UnauthorizedError) return { ...failed('protocol-error', NEEDS_SIGN_IN), refusedWith: 401 };
  const message = oneLine(redact(messageOf(error)), 600);
  if (isUnreadable(error)) return failed('protocol-error', `${NOT_JSON_RPC} ${message}`);
  const closed = error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed;
  const lost = closed || error instanceof TypeError || causeOfType(error, ConnectionError)?.kind === 'unreachable';
  return failed(lost ? 'connection-lost' : 'protocol-error', message);
}
