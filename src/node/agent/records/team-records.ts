import { readProposal } from '../../../model/records/proposal.js';
import { redactor } from '../../../model/secrets/redactor.js';
import { publicUrl, type Redact } from '../../../model/servers/redact.js';
import { MAX_GATHERED } from '../../../model/source/backend.js';
import type { Proposal } from '../../../model/types.js';
import { parseRecordsFile } from '../../../project/records-file/format.js';
import { splitCredentials } from '../../../transport/links/credentials.js';
import { messageOf } from '../../../util/errors.js';
import { formatCount, oneLine } from '../../../util/format.js';
import { Fields } from '../../../util/json/fields.js';
import { isObject, jsonInText, type JsonObject } from '../../../util/json/json.js';
import { Network } from '../../http/network.js';
import { isUrl, readHeaders } from '../../servers/server-words.js';
import { UsageError } from '../../usage.js';
import type { Fetched, RecordsHome } from './records-home.js';

const TIMEOUT_S = 20;
const SIGN_IN = 'Check --records-header.';

export const RECORDS_HEADER_OPTION = { 'records-header': { type: 'string', multiple: true } } as const;

/** A team's flags, from a backend's `serveRecords`. A failure is an error, and never an empty list. */
class TeamRecords implements RecordsHome {
  readonly name: string;
  readonly caveat = "The flagged answer came from the team's backend, whose data may differ from this server's.";
  private readonly target: { url: URL; headers: Headers };
  private readonly network: Network;
  private readonly hide: Redact;

  constructor(url: string, headers: Record<string, string>) {
    this.target = splitCredentials(url, headers);
    this.name = publicUrl(url);
    this.network = new Network(this.target.url.origin);
    const values = [...this.target.headers.values()];
    // Also without a scheme such as "Bearer", or a cookie's name.
    const secrets = values.flatMap((value) => [
      value,
      ...value.split(/;\s*/).map((part) => part.replace(/^[\w-]+[ =]/, '')),
    ]);
    this.hide = redactor({ named: [], url, secrets });
  }

  async fetch(id?: string): Promise<Fetched> {
    const url = new URL(this.target.url);
    if (id !== undefined) url.searchParams.set('id', id);
    const { text, json } = await this.request(url, "read the team's flags from");
    const proposals = new Map<string, Proposal>();
    for (const record of parseRecordsFile(text, this.name).records) {
      const given = new Fields(record, `The record "${record.id}"`).child('proposal');
      if (given) proposals.set(record.id, readProposal(given, record.id));
    }
    const notes = json.hasMore ? [`The backend has more flags than these newest ${formatCount(MAX_GATHERED)}.`] : [];
    return { text, proposals, notes };
  }

  async propose({ id, note, testId }: Proposal): Promise<void> {
    const { json } = await this.request(this.target.url, 'send the proposal to', JSON.stringify({ id, note, testId }));
    if (json.ok !== true) throw new Error(`${this.name} did not confirm the proposal. Does it use serveRecords?`);
  }

  private async request(url: URL, purpose: string, body?: string): Promise<{ text: string; json: JsonObject }> {
    const signal = AbortSignal.timeout(TIMEOUT_S * 1000);
    const headers = new Headers(this.target.headers);
    headers.set('accept', 'application/json');
    if (body) headers.set('content-type', 'application/json');
    try {
      // A redirect could take the header to another host.
      const response = await this.network.fetch(url, {
        method: body ? 'POST' : 'GET',
        headers,
        body,
        signal,
        redirect: 'manual',
      });
      const text = this.hide(await response.text());
      const json = jsonInText(text);
      if (response.ok && isObject(json)) return { text, json };
      throw new Error(faultOf(response.status, isObject(json) && typeof json.error === 'string' ? json.error : text));
    } catch (cause) {
      const reason = signal.aborted ? `No answer came in ${TIMEOUT_S} s.` : messageOf(cause);
      throw new Error(`Cannot ${purpose} ${this.name}. ${this.hide(reason)}`, { cause });
    }
  }
}

function faultOf(status: number, text: string): string {
  const isPage = /^\s*</.test(text);
  if (status >= 300 && status < 400) return `It redirects (HTTP ${status}), perhaps to a login page. ${SIGN_IN}`;
  if (status >= 400) {
    const advice = status === 401 || status === 403 ? SIGN_IN : '';
    return [`It answered HTTP ${status}.`, isPage ? '' : oneLine(text, 300), advice].filter(Boolean).join(' ');
  }
  return isPage ? `It answered with a web page, perhaps a login page. ${SIGN_IN}` : 'Its answer is not a JSON object.';
}

/** Undefined without a URL. @param flag The flag that names it. */
export function teamRecords(flag: string, url: string | undefined, headerLines?: string[]): RecordsHome | undefined {
  if (url === undefined && headerLines) throw new UsageError(`--records-header needs ${flag} with a URL.`);
  if (url === undefined) return undefined;
  if (!isUrl(url) || !URL.canParse(url)) throw new UsageError(`${flag} takes an http(s) URL.`);
  return new TeamRecords(url, readHeaders(headerLines ?? [], '--records-header'));
}
