import { iso } from '../../util/format.js';
import { JsonText } from '../../util/json/text.js';
import type { CallWithBody, Session } from '../types.js';
import type { ImportedCall } from './imported-call.js';
import { notesOf, parseError, spelledError } from './outcome.js';

/** For `stringifyJson`, which writes the result as it came. */
export function toImportedCall({ call, body }: CallWithBody, session: Session | undefined): ImportedCall {
  const { id, rerunOf, sessionId, server, toolName, failure, annotations, durationMs, tokens } = call;
  return {
    id,
    rerunOf,
    sessionId,
    clientName: session?.clientName,
    server,
    toolName,
    input: body.input,
    result: body.result === undefined ? (call.status === 'completed' ? {} : undefined) : new JsonText(body.result),
    error: body.error === undefined ? undefined : spelledError(parseError(body.error)),
    status: call.status,
    failure,
    ...notesOf(body),
    annotations,
    startedAt: iso(call.startedAt),
    durationMs,
    tokens,
    tokensExact: call.tokensExact ?? false,
    meta: call.meta,
    // A copy of a session hears nothing more, and an active one would never be pruned.
    sessionEndedAt: session && iso(session.endedAt ?? session.seenAt),
  };
}
