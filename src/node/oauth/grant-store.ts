import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/client';
import { createHash } from 'node:crypto';
import { isObject, jsonInText } from '../../util/json/json.js';

/** A safe place for tokens. VS Code's `context.secrets` has this shape. */
export interface TokenStorage {
  get(key: string): PromiseLike<string | undefined>;
  store(key: string, value: string): PromiseLike<void>;
}

/** The client and tokens that a sign-in produces. */
export interface Grant {
  client?: OAuthClientInformationMixed;
  tokens?: OAuthTokens;
  /** What was asked for. A token response may leave its scope out when that is what it grants. */
  scope?: string;
  /** The port that the client was registered with. */
  callbackPort?: number;
}

/** One server's grant: in memory, and in the host's storage if it has one. */
export class GrantStore {
  /** Every token seen, since a server may quote one after it was replaced. */
  readonly secrets = new Set<string>();
  private grant: Grant = {};
  private readonly key: string;

  constructor(
    serverUrl: string,
    private readonly storage?: TokenStorage,
  ) {
    // A hash, since the URL may hold a key.
    this.key = `mcp-inspector.oauth.${createHash('sha256').update(serverUrl).digest('hex')}`;
  }

  /** The storage is read each time, because another window may have refreshed the tokens. */
  async read(): Promise<Grant> {
    if (!this.storage) return this.grant;
    const stored = jsonInText((await this.storage.get(this.key)) ?? '');
    return this.remember(isObject(stored) ? stored : {});
  }

  async update(change: Grant): Promise<void> {
    const grant = this.remember({ ...(await this.read()), ...change });
    await this.storage?.store(this.key, JSON.stringify(grant));
  }

  private remember(grant: Grant): Grant {
    const { tokens, client } = grant;
    for (const secret of [tokens?.access_token, tokens?.refresh_token, client?.client_secret]) {
      if (secret) this.secrets.add(secret);
    }
    return (this.grant = grant);
  }
}
