import type { Client, ClientCapabilities } from '@modelcontextprotocol/client';
import { isObject, type JsonObject } from '../../util/json/json.js';
import type { Reply } from '../../model/calls/outcome.js';
import type { Deadlines } from '../connection/deadline.js';
import type { QuestionOwners } from '../connection/question-owners.js';
import type { ServerRequest } from '../types.js';
import type { Exchange } from '../wire/wire.js';

export type Ask = (request: ServerRequest) => Promise<JsonObject>;

export const QUESTIONS = ['elicitation/create', 'sampling/createMessage', 'roots/list'] as const;
const CAPABILITIES: ClientCapabilities = { elicitation: { form: {}, url: {} }, sampling: {} };
const URL_REQUIRED = -32042;

/** Settles a question as cancelled once its signal aborts, since it may never be answered. */
export function withdrawable(ask: Ask): Ask {
  return (question) =>
    new Promise((resolve, reject) => {
      question.signal.addEventListener('abort', () =>
        question.method === 'elicitation/create'
          ? resolve({ action: 'cancel' })
          : reject(new Error('Cancelled by the user')),
      );
      Promise.resolve(ask(question)).then(resolve, reject);
    });
}

/** Ties each question to its request: that deadline pauses, and cancelling that request closes the question. */
export function tiedToRequests(ask: Ask, deadlines: Deadlines, owners: QuestionOwners): Ask {
  return async (question) => {
    // A server asks for roots once, and any call may be waiting for them.
    const isForAll = question.method === 'roots/list';
    const { abandoned, end } = owners.open(!isForAll);
    const answer = (): Promise<JsonObject> =>
      withdrawable(ask)({ ...question, signal: AbortSignal.any([question.signal, abandoned]) });
    return (isForAll ? deadlines.waitForUser(answer) : answer()).finally(end);
  };
}

/** Passes on the server's questions: its own requests before 2026-07-28, and `input_required` results since. */
export function acceptQuestions(client: Client, ask: Ask, hasRoots = true): void {
  client.registerCapabilities({ ...CAPABILITIES, ...(hasRoots && { roots: {} }) });
  for (const method of QUESTIONS.filter((it) => hasRoots || it !== 'roots/list')) {
    client.setRequestHandler(method, ({ params = {} }, { mcpReq: { signal } }) => {
      const resumes = client.getProtocolEra() === 'modern' && (params as JsonObject).mode === 'url';
      return ask({ method, params, signal, ...(resumes && { resumes: 'first' }) }) as never;
    });
  }
}

/**
 * On 2026-07-28 a server whose page the user has not finished answers with no question, and the SDK would ask it again
 * four times a second. This waits for the user before each of those rounds.
 */
export function waitForVisits(ask: Ask, signal: AbortSignal, cancel: () => void): Exchange['beforeRetry'] {
  let page: JsonObject | undefined;
  return async (inputRequests, inputResponses) => {
    if (isObject(inputRequests) && isObject(inputResponses)) {
      const accepted = Object.keys(inputRequests).filter(
        (key) => (inputResponses[key] as JsonObject)?.action === 'accept',
      );
      page = accepted
        .map((key) => (inputRequests[key] as { params?: JsonObject }).params)
        .find((params) => params?.mode === 'url');
    } else if (page) {
      const { action } = await ask({ method: 'elicitation/create', params: page, signal, resumes: 'again' });
      if (action !== 'accept' && !signal.aborted) cancel();
      signal.throwIfAborted();
    }
  };
}

/**
 * On 2025-11-25 a server may refuse a request until the user has visited some URLs. This offers each of them.
 * The request is not sent again: accepting means only that the page was opened, not that the user is done there.
 */
export async function offerRequiredUrls({ error }: Reply, ask: Ask, signal: AbortSignal): Promise<void> {
  if (!isObject(error) || error.code !== URL_REQUIRED || !isObject(error.data)) return;
  const { elicitations } = error.data;
  for (const params of Array.isArray(elicitations) ? elicitations : []) {
    if (signal.aborted || !isObject(params) || typeof params.url !== 'string') continue;
    const question = { method: 'elicitation/create', params: { ...params, mode: 'url' }, signal };
    if ((await ask(question)).action !== 'accept') return;
  }
}
