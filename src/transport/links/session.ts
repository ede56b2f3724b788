import { readBody } from './message-body.js';

const SESSION_HEADER = 'mcp-session-id';
const ABOUT_THE_SESSION =
  /(valid|unknown|missing|no such|expired) session|session.{0,60}(not found|expired|invalid|unknown|not exist)|server not initialized|expect initialize/i;
/** JSON-RPC codes for a method, a parameter or a resource that was not found. */
const ABOUT_THE_REQUEST = /"code"\s*:\s*-32(601|602|002)/;

/** Whether a refusal says that the session is gone. The protocol says 404, but servers answer in many ways. */
export function forgetsSession(status: number, body: string): boolean {
  const isNotFound = status === 404 || status === 410;
  if (isNotFound && !ABOUT_THE_REQUEST.test(body)) return true;
  return (isNotFound || [400, 401, 422].includes(status)) && ABOUT_THE_SESSION.test(body.slice(0, 2000));
}

/**
 * A session's id. SDK 1.x takes it from every response and 2.x only from the handshake's, and there are servers that
 * need each. So a later id is used once the first is refused.
 */
export class SessionId {
  value?: string;
  private offered?: string;
  private hasHandshake = false;
  private isChanging = false;

  constructor(private readonly note: (text: string) => void) {}

  /** Puts the id in `headers`, and calls `send`. A request that is refused for its id was not run. */
  async send(headers: Headers, isHandshake: boolean, send: () => Promise<Response>): Promise<Response> {
    if (isHandshake) this.value = this.offered = undefined;
    const sent = this.value;
    if (sent) headers.set(SESSION_HEADER, sent);
    const response = await send();
    if (response.ok) {
      this.hasHandshake ||= isHandshake;
      if (this.hasHandshake) this.offered = response.headers.get(SESSION_HEADER) || this.offered;
      if (this.isChanging || !this.value) this.value = this.offered;
      return response;
    }
    const hasOther = sent && this.offered && this.offered !== sent;
    if (!hasOther || !forgetsSession(response.status, await readBody(response.clone()))) return response;
    this.note('The server changed the session id after the handshake. Some clients keep the first.');
    this.isChanging = true;
    this.value = this.offered;
    return this.send(headers, false, send);
  }
}
