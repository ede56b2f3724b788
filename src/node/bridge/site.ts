import { readdir, readFile } from 'node:fs/promises';
import { basename, extname, join, relative, sep } from 'node:path';

export interface Asset {
  type: string;
  body: Buffer | string;
  /** A Content-Security-Policy in place of the page's. */
  policy?: string;
}

/** What the bridge serves without a token, by URL path. It is read at launch, so no request names a file. */
export type Site = Map<string, Asset>;

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

/** A bundler may add a hash to its name. */
const APP_SANDBOX = /^app-sandbox.*\.html$/;
/** The page adds each app's own policy to this. */
const APP_SANDBOX_POLICY = "sandbox allow-scripts allow-forms; frame-ancestors 'self'";

export function asset(name: string, body: Buffer | string): Asset {
  const policy = APP_SANDBOX.test(basename(name)) ? APP_SANDBOX_POLICY : undefined;
  return { type: TYPES[extname(name)] ?? 'application/octet-stream', body, policy };
}

export async function loadSite(folder: string): Promise<Site> {
  const site: Site = new Map();
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = join(entry.parentPath, entry.name);
    site.set(`/${relative(folder, file).replaceAll(sep, '/')}`, asset(file, await readFile(file)));
  }
  return site;
}
