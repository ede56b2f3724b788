import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { inRepo } from './cli.mjs';
import { serveHttp } from './servers/http.mjs';

const TYPES = { '.js': 'text/javascript', '.html': 'text/html', '.css': 'text/css', '.svg': 'image/svg+xml' };

/** A static host on loopback: `pages` (path: text) in front of the files in `folder`. */
export function serveSite(t, pages, { folder = inRepo('dist/browser'), headers = {}, guard } = {}) {
  const handle = async (request, response) => {
    const path = new URL(request.url, 'http://site').pathname.replace(/\/$/, '/index.html');
    try {
      const body = pages[path] ?? (await readFile(join(folder, path)));
      response.writeHead(200, { 'content-type': `${TYPES[extname(path)]}; charset=utf-8`, ...headers }).end(body);
    } catch (error) {
      response.writeHead(404).end(error.code);
    }
  };
  return serveHttp(t, handle, { guard });
}

export function pageLoading(scripts, body) {
  const tags = scripts.map((url) => `<script type="module" src="${url}"></script>`).join('');
  return `<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,">${tags}${body}`;
}

export const pageWith = (body) => pageLoading(['/mcp-inspector-elements.js'], body);

/** The page's default inspector, as a handle for `evaluate`. */
export const inspectorOf = (page, store) =>
  page.evaluateHandle(async (name) => (await import('/mcp-inspector-elements.js')).getInspector(name), store);
