import { join } from 'node:path';
import { build } from 'vite';
import { inRepo, tempFolder } from './cli.mjs';

/** The root entry, as a host's bundler builds it. */
export async function viteBuild() {
  const root = tempFolder();
  const rollupOptions = {
    input: { 'mcp-inspector-elements': inRepo('dist/lib/index.js') },
    output: { entryFileNames: '[name].js' },
  };
  await build({ configFile: false, logLevel: 'error', root, build: { outDir: 'site', rollupOptions } });
  return join(root, 'site');
}
