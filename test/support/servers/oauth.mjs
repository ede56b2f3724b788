import { createHash, randomUUID } from 'node:crypto';
import { json, text } from 'node:stream/consumers';
import { serveHttp } from './http.mjs';

const sendJson = (response, status, body) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

/**
 * An authorization server whose user agrees at once, unless `deny` is set. `metadata` overrides what it announces.
 * `knowsClient(form, headers)` judges client credentials.
 * Pass its `guard` to an MCP server; `requiredScope` is what that server then demands.
 */
export async function serveAuthorization(t, { cors, metadata, knowsClient } = {}) {
  const codes = new Map();
  const accessTokens = new Map();
  const refreshTokens = new Map();
  const state = { deny: false, requiredScope: 'read', issued: [], grants: [], registrations: 0 };

  function authorize(params, response) {
    const back = new URL(params.get('redirect_uri'));
    const code = randomUUID();
    codes.set(code, params);
    const answer = state.deny ? { error: 'access_denied' } : { code };
    back.search = new URLSearchParams({ ...answer, state: params.get('state') ?? '' });
    response.writeHead(302, { location: back.href }).end();
  }

  function scopeGrantedTo(form) {
    if (form.get('grant_type') === 'client_credentials') return form.get('scope');
    if (form.has('refresh_token')) return refreshTokens.get(form.get('refresh_token'));
    const asked = codes.get(form.get('code'));
    const challenge = createHash('sha256').update(form.get('code_verifier')).digest('base64url');
    return asked?.get('code_challenge') === challenge ? asked.get('scope') : undefined;
  }

  function issue(form, headers, response) {
    if (form.get('grant_type') === 'client_credentials' && !knowsClient?.(form, headers)) {
      return sendJson(response, 401, {
        error: 'invalid_client',
        error_description: `Unknown: ${headers.authorization}`,
      });
    }
    const scope = scopeGrantedTo(form);
    if (!scope) return sendJson(response, 400, { error: 'invalid_grant' });
    const tokens = { access_token: `access-${randomUUID()}`, refresh_token: `refresh-${randomUUID()}` };
    refreshTokens.delete(form.get('refresh_token'));
    accessTokens.set(tokens.access_token, scope);
    refreshTokens.set(tokens.refresh_token, scope);
    state.issued.push(...Object.values(tokens));
    state.grants.push(form.get('grant_type'));
    sendJson(response, 200, { ...tokens, token_type: 'Bearer', scope });
  }

  async function handle(request, response) {
    const { pathname, searchParams } = new URL(request.url, origin);
    if (pathname === '/authorize') return authorize(searchParams, response);
    if (pathname === '/token') return issue(new URLSearchParams(await text(request)), request.headers, response);
    if (pathname === '/register') {
      return sendJson(response, 201, { ...(await json(request)), client_id: `client-${++state.registrations}` });
    }
    sendJson(response, 200, {
      issuer: origin,
      authorization_endpoint: `${origin}/authorize`,
      token_endpoint: `${origin}/token`,
      registration_endpoint: `${origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      ...metadata,
    });
  }
  const { origin, requests } = await serveHttp(t, handle, { cors });

  function guard({ url, headers }, response) {
    const resource = `http://${headers.host}`;
    if (url === '/resource') return sendJson(response, 200, { resource, authorization_servers: [origin] });
    const scope = accessTokens.get(headers.authorization?.replace('Bearer ', ''));
    if (scope?.split(' ').includes(state.requiredScope)) return false;
    const challenge = `error="${scope ? 'insufficient_scope' : 'invalid_token'}", scope="${state.requiredScope}"`;
    response.setHeader('www-authenticate', `Bearer ${challenge}, resource_metadata="${resource}/resource"`);
    return response.writeHead(scope ? 403 : 401).end();
  }

  return Object.assign(state, {
    origin,
    requests,
    guard,
    expireAccessTokens: () => accessTokens.clear(),
    revokeRefreshTokens: () => refreshTokens.clear(),
  });
}

/** What a user's browser does with a sign-in address. */
export const visit = async (url) => void (await (await fetch(url)).text());
