import { build } from 'esbuild';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pageWith, serveSite } from '../../test/support/site.mjs';

/** A page with `body`, which can import the built package, `/host-client.js` and `/in-page.js`. */
export async function serveHost(scope, body, options) {
  const entryPoints = [join(import.meta.dirname, 'host-client.mjs')];
  const { outputFiles } = await build({ entryPoints, bundle: true, format: 'esm', write: false });
  const pages = {
    '/index.html': pageWith(body),
    '/host-client.js': outputFiles[0].text,
    '/in-page.js': readFileSync(join(import.meta.dirname, 'in-page.js')),
  };
  return (await serveSite(scope, pages, options)).origin;
}
