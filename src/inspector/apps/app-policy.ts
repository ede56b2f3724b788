import { isObject, stringifyJson } from '../../util/json/json.js';

/** The lists that an app's resource may declare, and what each is for. */
export const ORIGIN_USES = {
  connectDomains: 'Requests',
  resourceDomains: 'Scripts, styles and media',
  frameDomains: 'Frames',
  baseUriDomains: 'Base address',
} as const;

export type OriginUse = keyof typeof ORIGIN_USES;
export type Origins = Partial<Record<OriginUse, string[]>>;
type Page = Pick<URL, 'hostname' | 'port'>;

/** Nothing that could end a source or a directive gets through. */
const SOURCE =
  /^(?:http|ws)s?:\/\/(?<host>(?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)*)(?::(?<port>\d+|\*))?(?:\/[\w./%@~-]*)?$/i;
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** A policy that allows port 80 also allows 443. */
const portOf = (port = ''): number => ([80, 443].includes(Number(port)) ? 0 : Number(port));

function covers(host: string, port: string | undefined, page: Page): boolean {
  if (port !== '*' && portOf(port) !== portOf(page.port)) return false;
  if (LOOPBACK.test(host) && LOOPBACK.test(page.hostname)) return true;
  return host.startsWith('*.') ? page.hostname.endsWith(host.slice(1)) : host === page.hostname;
}

function refusalOf(entry: unknown, page: Page): string | undefined {
  const { host, port } = (typeof entry === 'string' && SOURCE.exec(entry)?.groups) || {};
  if (!host) return 'is not an origin, such as https://example.com';
  return covers(host.toLowerCase(), port, page) ? "includes this page's own address" : undefined;
}

/** Sorts a resource's `csp` into the origins that the user may allow, and a reason for each of the rest. */
export function readOrigins(csp: unknown, page: Page): { origins: Origins; refusals: string[] } {
  const origins: Origins = {};
  const refusals: string[] = [];
  for (const use of Object.keys(ORIGIN_USES) as OriginUse[]) {
    const declared = (isObject(csp) && csp[use]) || [];
    if (!Array.isArray(declared)) refusals.push(`${use} is ignored, since it is not a list.`);
    else {
      for (const entry of new Set<unknown>(declared)) {
        const refusal = refusalOf(entry, page);
        if (refusal) refusals.push(`${stringifyJson(entry)} in ${use} is ignored, since it ${refusal}.`);
        else (origins[use] ??= []).push(entry as string);
      }
    }
  }
  return { origins, refusals };
}

/** The specification's policy, less `'self'`, which would be the host page's server. */
export function policyFor(origins: Origins): string {
  const { connectDomains = [], resourceDomains = [], frameDomains = [], baseUriDomains = [] } = origins;
  return Object.entries({
    'default-src': [],
    'script-src': ["'unsafe-inline'", ...resourceDomains],
    'style-src': ["'unsafe-inline'", ...resourceDomains],
    'img-src': ['data:', ...resourceDomains],
    'media-src': ['data:', ...resourceDomains],
    'font-src': resourceDomains,
    'connect-src': connectDomains,
    'frame-src': frameDomains,
    'base-uri': baseUriDomains,
    'form-action': [],
  })
    .map(([directive, sources]) => `${directive} ${sources.join(' ') || "'none'"}`)
    .join('; ');
}
